# Calls the installed library from R. Build the glue once, and run this beside it:
#   PKG_CPPFLAGS=$(pkg-config --cflags fragmill) PKG_LIBS=$(pkg-config --libs fragmill) \
#       R CMD SHLIB r_glue.c
#   Rscript r_dgemm.R

dyn.load(paste0("r_glue", .Platform$dynlib.ext))

fm_matmul <- function(a, b) {
    stopifnot(is.matrix(a), is.matrix(b), ncol(a) == nrow(b))
    call <- .C("r_dgemm", nrow(a), ncol(b), ncol(a), as.double(a), as.double(b),
               product = matrix(0, nrow(a), ncol(b)), problem = strrep(" ", 1000), NAOK = TRUE)
    if (nzchar(call$problem)) stop(call$problem)
    call$product
}

x <- matrix(rnorm(300 * 200), 300, 200)
y <- matrix(rnorm(200 * 100), 200, 100)
cat("relative error:", norm(fm_matmul(x, y) - x %*% y, "F") / norm(x %*% y, "F"), "\n")
