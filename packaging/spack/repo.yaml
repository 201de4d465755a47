repo:
  namespace: mpiprof
