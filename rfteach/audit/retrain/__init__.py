"""What `train` should report of a table whose relations are known, worked out afresh."""
