# Versions, and the classifier's defaults under the names that the audit uses.
suppressMessages(library(randomForest))
own <- formals(getS3method("randomForest", "default"))
default <- function(name) eval(own[[name]], list(x = matrix(0, 50, 30), y = factor(0), replace = own$replace))
write.csv(row.names = FALSE, file = "defaults.csv", data.frame(
  tree_count = default("ntree"),
  min_leaf_size = default("nodesize"),
  feature_fraction = if (default("mtry") == floor(sqrt(30))) 0 else default("mtry") / 30,
  sample_fraction = default("sampsize") / 50
))
write.csv(row.names = FALSE, file = "versions.csv", data.frame(
  R = as.character(getRversion()), randomForest = packageDescription("randomForest")$Version
))
