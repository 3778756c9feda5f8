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
seconds <- function(work) sum(system.time(work)[c("user.self", "sys.self")])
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
fit_time <- seconds(model <- fit())
predict_time <- seconds(
  scores <- predict(model, X_new, num.threads = 1, verbose = FALSE)$predictions
)
memory <- megabytes("VmHWM") - before
if (fit_time < 1) fit_time <- min(fit_time, replicate(3, seconds(fit())))

if (!s$regression) scores <- scores[, levels(y)]
writeBin(as.vector(t(scores)), file.path(folder, "scores"))
cat(fit_time, predict_time, memory, sum(lengths(model$forest$split.varIDs)))
