#!/usr/bin/env bash
# Unchanged programs on the library.
# Usage: netlib_test.sh LIBRARY (reference NAME | lapack NAME INPUT | numpy | (mpi | preloaded | alone) PROGRAM)
set -euo pipefail
library=$1
here=$(realpath "$(dirname "$0")")
system=/usr/lib/$(cc -print-multiarch)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export KGEN_DEVICE=${KGEN_DEVICE:-PoCL} KGEN_OFFLOAD=always KGEN_LOG=1

preloaded() { LD_PRELOAD=$library "$@" >out 2>log || { tail out log; return 1; }; }
lacks() { ! grep -m 10 -E "$@"; }
logged() { grep -qE "$1" log || { echo "the log lacks /$1/:" && tail log && return 1; }; }

case $2 in
  reference)
    # Each precision compiles for a minute, and they share all their code.
    [[ $3 == xblat3d || $3 == xdcblat3 || -n ${KGEN_TEST_ALL:-} ]] || exit 77
    # The CBLAS programs need the reference library's own globals.
    [[ $3 == xblat3? ]] && input=${3: -1}blat3.in || input=${3:1:1}in3
    # TRMM and SYR2K take long to compile, and share their arguments with TRSM and SYRK.
    [[ -n ${KGEN_TEST_ALL:-} ]] && leaves_out='' || leaves_out='s/^(.*(trmm|syr2k) +)T/\1F/I'
    sed -E "$leaves_out" "$system/blas/$input" >chosen
    LD_LIBRARY_PATH=$system/blas preloaded "$system/blas/$3" <chosen
    cat ./*out >report
    lacks '\*\*\*\*|FAIL|SUSPECT' report
    grep -q 'END OF TESTS' report
    grep -E 'PASSED THE' report
    logged 'trsm .*; on '
    lacks -v '; on ' log
    ;;
  lapack)
    # The eigenvalue programs keep large arrays on the stack.
    ulimit -s 262144
    LD_LIBRARY_PATH=$system/lapack:$system/blas preloaded "$system/lapack/$3" <"$system/lapack/$4.in"
    # docs/sharing.md says why two comparisons do not hold for a fast BLAS.
    case $4 in
      stest_rfp) expected=$(grep -c "STFSM, CFORM='T', SIDE='L', UPLO='U', TRANS='T', DIAG='N', M= 50, N = 50" out || true) ;;
      nep) expected=$(grep -cE 'Matrix order=.* result +8 is' out || true) ;;
      *) expected=0 ;;
    esac
    failed=$(grep -oE '[0-9]+ out of' out | awk '{ sum += $1 } END { print sum + 0 }' || true)
    [[ $failed == "$expected" ]] || { grep -i fail out && exit 1; }
    lacks -i '\*\*\*|fail|error code|info *=' <(grep -v 'out of\|STFSM' out)
    grep -q 'End of tests' out
    lacks -v '; on ' log
    echo "$3 $4: $(grep -ci passed out) groups passed, $failed tests failed as expected, $(wc -l <log) calls on the device"
    ;;
  numpy)
    # OpenBLAS's own LAPACK does not call BLAS through its interface.
    export LD_LIBRARY_PATH=$system/lapack
    numpy() { preloaded /usr/bin/python3 "$here/numpy_test.py"; }
    KGEN_DEVICE_MEMORY=16 numpy
    for routine in dgemm dsyrk dtrsm; do logged "$routine .*; on "; done
    [[ $(grep -c "system's BLAS" log) == 1 ]]
    KGEN_OFFLOAD=auto numpy
    lacks '; on ' log
    KGEN_LOG='' KGEN_OFFLOAD='' KGEN_DEVICE='' numpy
    lacks . log
    KGEN_LOG='' OCL_ICD_VENDORS=$scratch numpy
    logged "no OpenCL driver is installed.*the system's BLAS takes over"
    KGEN_LOG='' KGEN_OFFLOAD=yes numpy
    logged "KGEN_OFFLOAD must be 'auto' or 'always' or 'never'"
    ;;
  mpi)
    mpirun --allow-run-as-root --oversubscribe --mca btl self,vader --mca pml ob1 -np 4 -x LD_PRELOAD="$library" "$3" 700 >out 2>log ||
      { cat out log && exit 1; }
    grep '^right' out
    logged 'dgemm .*; on '
    lacks "system's BLAS" log
    ;;
  preloaded)
    for case in extension after-clblas during-first-call; do preloaded "$3" $case; done
    ;;
  alone)
    cc -shared -x c /dev/null -o libblas.so.3
    export LD_LIBRARY_PATH=$scratch KGEN_OFFLOAD=''
    [[ $("$3") == '15 33 33 78' && $(OCL_ICD_VENDORS=$scratch "$3" 2>log) == '1 1 1 1' ]]
    logged 'its output is unchanged: no OpenCL driver'
    ;;
esac
