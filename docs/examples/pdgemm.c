/* A checked product through ScaLAPACK, on any number of ranks. Usage: pdgemm [N] */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* ScaLAPACK has no C header. */
void Cblacs_get(int, int, int*);
void Cblacs_gridinit(int*, const char*, int, int);
void Cblacs_gridinfo(int, int*, int*, int*, int*);
int numroc_(int*, int*, int*, int*, int*);
void descinit_(int*, int*, int*, int*, int*, int*, int*, int*, int*, int*);
void pdgemm_(const char*, const char*, int*, int*, int*, double*, double*, int*, int*, int*, double*, int*, int*, int*,
             double*, double*, int*, int*, int*);

enum { blockSize = 256 };

/* The global index of a rank's own row or column. */
static double global(int own, int place, int places) {
  const int index = (own / blockSize * places + place) * blockSize + own % blockSize;
  return index;
}

int main(int argc, char** argv) {
  int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 4096, block = blockSize, zero = 0, one = 1;
  int ranks = 0, shape[2] = {0, 0}, grid = 0, row = 0, col = 0, info = 0, layout[9];
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, shape);
  Cblacs_get(0, 0, &grid);
  Cblacs_gridinit(&grid, "Row", shape[0], shape[1]);
  Cblacs_gridinfo(grid, &shape[0], &shape[1], &row, &col);
  const int rows = numroc_(&n, &block, &row, &zero, &shape[0]), cols = numroc_(&n, &block, &col, &zero, &shape[1]);
  int ld = rows > 0 ? rows : 1;
  descinit_(layout, &n, &n, &block, &block, &zero, &zero, &grid, &ld, &info);
  const size_t count = (size_t)rows * cols;
  double* a = calloc(2 * count + 1, sizeof *a);
  if (info != 0 || a == NULL) return MPI_Abort(MPI_COMM_WORLD, 1);
  double* c = a + count;

  /* With A(i, j) = i - j, the product A * A has a closed form. */
  for (int j = 0; j < cols; ++j)
    for (int i = 0; i < rows; ++i) a[i + (size_t)j * ld] = global(i, row, shape[0]) - global(j, col, shape[1]);
  double alpha = 1, beta = 0, seconds = -MPI_Wtime(), error = 0;
  pdgemm_("N", "N", &n, &n, &n, &alpha, a, &one, &one, layout, a, &one, &one, layout, &beta, c, &one, &one, layout);
  seconds += MPI_Wtime();
  const double sum = (n - 1.0) * n / 2, squares = sum * (2.0 * n - 1) / 3;
  for (int j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; ++i) {
      const double x = global(i, row, shape[0]), y = global(j, col, shape[1]);
      error += fabs(c[i + (size_t)j * ld] - ((x + y) * sum - squares - x * y * n));
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (row == 0 && col == 0) printf("%s, %.1f GFLOP/s\n", error == 0 ? "right" : "WRONG", 2e-9 * n * n * n / seconds);
  free(a);
  MPI_Finalize();
  return error != 0;
}
