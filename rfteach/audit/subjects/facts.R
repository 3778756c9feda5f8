# What the statements on Jube's page need from R, for fraud_example.csv and german_credit.csv.
suppressMessages(library(randomForest))
fraud <- read.csv("fraud_example.csv")
german <- read.csv("german_credit.csv", stringsAsFactors = TRUE)
grow <- function(data, seed, ...) {
  set.seed(seed)
  randomForest(data[-1], factor(data[[1]]), ntree = 100, nodesize = 5, keep.inbag = TRUE, ...)
}
leaf_draws <- function(forest, data) {
  leaves <- attr(predict(forest, data, nodes = TRUE), "nodes")
  unlist(lapply(1:100, function(t) tapply(forest$inbag[, t], leaves[, t], sum)))
}

forests <- lapply(1:50, function(seed) grow(fraud, seed, mtry = 1, importance = TRUE))
cases <- data.frame(amount = c(35, 260), velocity = c(1, 10))
credit <- grow(german, 1)
picks <- predict(credit, german, predict.all = TRUE)$individual == levels(credit$y)[2]
fraud_draws <- leaf_draws(forests[[1]], fraud)
german_draws <- leaf_draws(credit, german)

write.csv(row.names = FALSE, file = "facts.csv", data.frame(
  seeds = length(forests),
  seeds_all_right = sum(sapply(forests, function(f) all(diag(f$confusion) == 100))),
  seeds_0_and_1 = sum(sapply(forests, function(f) all(predict(f, cases, "prob")[, 2] == 0:1))),
  rows = nrow(german),
  rows_scored_by_votes = sum(abs(predict(credit, german, "prob")[, 2] - rowMeans(picks)) < 1e-9),
  fraud_leaves = length(fraud_draws),
  fraud_leaves_under_5 = sum(fraud_draws < 5),
  german_leaves = length(german_draws),
  german_leaves_under_5 = sum(german_draws < 5),
  features = ncol(german) - 1,
  features_tried = credit$mtry
))
