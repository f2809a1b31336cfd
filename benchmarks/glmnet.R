# Times glmnet along its whole penalty path, for each problem that fit.py wrote into a folder.
suppressMessages({ library(glmnet); library(parallel) })
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
threshold <- as.numeric(arguments[2])
cores <- as.integer(arguments[3])
read <- function(...) readBin(file.path(folder, paste0(...)), "double", 1e8)

penalties <- read("penalties")
runs <- read.csv(file.path(folder, "runs.csv"))
designs <- lapply(unique(runs$date), function(date) {
  sparseMatrix(i = read(date, ".i") + 1, p = read(date, ".p"), x = read(date, ".x"), dims = read(date, ".shape"))
})
problems <- lapply(seq_len(nrow(runs)), function(n) {
  list(x = designs[[runs$date[n] + 1]], y = read("y", n - 1), w = read("w", n - 1))
})

fit <- function(problem) with(problem, {
  # glmnet divides the squared errors by the sum of the weights, and scales the target to unit variance.
  spread <- sqrt(sum(w * (y - weighted.mean(y, w))^2) / sum(w))
  path <- glmnet(x, y, weights = w, alpha = 0, lambda = rev(penalties) * spread / sum(w),
                 standardize = FALSE, thresh = threshold, maxit = 1e7)
  as.vector(rbind(as.matrix(path$beta), path$a0)[, rev(seq_along(penalties))])
})
seconds <- system.time(paths <- mclapply(problems, fit, mc.cores = cores))[["elapsed"]]
writeBin(unlist(paths), file.path(folder, "coefficients"))
cat(seconds)
