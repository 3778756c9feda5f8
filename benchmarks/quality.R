# R's part of quality.py, which passes files through a folder.
#   Rscript quality.R export FOLDER PACKAGE TABLE    writes table.csv, and its factors' names
#   Rscript quality.R ranger FOLDER TREES            writes ranger's scores for each split
args <- commandArgs(trailingOnly = TRUE)
path <- function(name) file.path(args[2], name)

export <- function(package, name) {
  found <- new.env()
  data(list = name, package = package, envir = found)
  table <- as.data.frame(found[[name]])
  write.csv(table, path("table.csv"), row.names = FALSE, na = "")
  writeLines(names(table)[!vapply(table, is.numeric, TRUE)], path("factors"))
}

grow <- function(trees) {
  table <- read.csv(path("table.csv"), stringsAsFactors = TRUE)
  parts <- read.csv(path("parts.csv"))
  for (split in names(parts)) {
    learn <- parts[[split]] == "learn"
    test <- parts[[split]] == "test"
    X <- table[names(table) != "y"]
    for (name in names(X)[vapply(X, anyNA, TRUE)]) {
      X[is.na(X[[name]]), name] <- median(X[learn, name], na.rm = TRUE)
    }
    model <- ranger::ranger(
      x = X[learn, ], y = table$y[learn], num.trees = trees, probability = is.factor(table$y),
      respect.unordered.factors = "order", oob.error = FALSE, num.threads = 1, seed = 1,
      verbose = FALSE
    )
    scores <- predict(model, X[test, ], num.threads = 1, verbose = FALSE)$predictions
    write.csv(scores, path(paste0(split, ".csv")), row.names = FALSE)
  }
}

if (args[1] == "export") export(args[3], args[4]) else grow(as.integer(args[3]))
