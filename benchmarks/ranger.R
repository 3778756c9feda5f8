# Time ranger on the tables that forests.py wrote to a folder, as it times the others.
library(ranger)
args <- commandArgs(trailingOnly = TRUE)
folder <- args[1]
s <- as.list(setNames(as.integer(args[-1]), c("columns", "trees", "depth", "tried", "regression")))

numbers <- function(name) {
  path <- file.path(folder, name)
  readBin(path, "double", file.size(path) / 8)
}
table_of <- function(name) {
  matrix(numbers(name), ncol = s$columns, byrow = TRUE, dimnames = list(NULL, paste0("x", 1:s$columns)))
}
megabytes <- function(field) {
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
}
X <- table_of("X")
X_new <- table_of("X_new")
y <- if (s$regression) numbers("y") else factor(numbers("y"))

fit <- function() {
  ranger(x = X, y = y, num.trees = s$trees, max.depth = s$depth, mtry = s$tried,
         min.node.size = 1, probability = !s$regression, oob.error = FALSE,
         num.threads = 1, seed = 1, verbose = FALSE)
}
invisible(gc())
cat("5", file = "/proc/self/clear_refs")
before <- megabytes("VmRSS")
fit_time <- system.time(model <- fit())[["elapsed"]]
predict_time <- system.time(
  scores <- predict(model, X_new, num.threads = 1, verbose = FALSE)$predictions
)[["elapsed"]]
memory <- megabytes("VmHWM") - before
if (fit_time < 1) fit_time <- min(fit_time, replicate(3, system.time(fit())[["elapsed"]]))

if (!s$regression) scores <- scores[, levels(y)]
writeBin(as.vector(t(scores)), file.path(folder, "scores"))
cat(fit_time, predict_time, memory, sum(lengths(model$forest$split.varIDs)))
