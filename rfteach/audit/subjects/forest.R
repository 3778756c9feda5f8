# Grow a forest on data.csv, whose first column is y, and write what it shows beside that file.
suppressMessages(library(randomForest))
o <- read.csv("options.csv")
data <- read.csv("data.csv")
x <- data[-1]
y <- if (o$regression) data[[1]] else factor(data[[1]])

# It has no depth limit and no fractions. It rounds mtry itself, but crashes on part of a draw.
asked <- list(x, y, ntree = o$tree_count, nodesize = o$min_leaf_size,
              sampsize = round(o$sample_fraction * nrow(x)), keep.inbag = TRUE)
if (o$feature_fraction > 0) asked$mtry <- o$feature_fraction * ncol(x)
set.seed((o$seed + 2^31) %% 2^32 - 2^31)  # the same 32 bits, signed
forest <- suppressWarnings(do.call(randomForest, asked))

nodes <- do.call(rbind, lapply(seq_len(o$tree_count), function(t) {
  tree <- getTree(forest, t)
  data.frame(tree = t, feature = tree[, "split var"] - 1, threshold = tree[, "split point"],
             yes = tree[, "left daughter"] - 1, no = tree[, "right daughter"] - 1,
             value = tree[, "prediction"] - !o$regression)
}))
rows <- if (o$regression) {
  data.frame(score = predict(forest, x), oob = forest$predicted)
} else {
  data.frame(score = predict(forest, x, type = "prob")[, 2], oob = forest$votes[, 2])
}
write.csv(nodes, "nodes.csv", row.names = FALSE)
write.csv(rows, "rows.csv", row.names = FALSE)
write.csv(forest$inbag, "bags.csv", row.names = FALSE)
write.csv(forest$importance, "importances.csv", row.names = FALSE)
