# CPU seconds that vars takes for an AB fit, and for bands from 200 draws.
# Arguments: CSV files of the series and of the patterns of A and B.
suppressMessages(library(vars))
files <- commandArgs(trailingOnly = TRUE)
series <- read.csv(files[1])
a <- as.matrix(read.csv(files[2]))
b <- as.matrix(read.csv(files[3]))
seconds <- function(work) sum(system.time(work)[1:2])

fit <- VAR(series, p = 2, type = "const")
model <- SVAR(fit, Amat = a, Bmat = b, max.iter = 1000)
once <- replicate(3, seconds(for (k in 1:10) SVAR(fit, Amat = a, Bmat = b, max.iter = 1000)))
cat(min(once) / 10, seconds(irf(model, n.ahead = 10, runs = 200, ci = 0.9)))
