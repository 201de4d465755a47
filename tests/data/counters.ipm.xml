<?xml version="1.0" encoding="iso-8859-1"?>
<ipm_job_profile>
<task ipm_version="2.0.6" mpi_rank="0" mpi_size="2" stamp_init="100.0" stamp_final="110.0" pid="1" >
<host mach_name="x86_64" mach_info="x86_64_Linux" >node</host>
<perf wtime="1.00000e+01" utime="9.0" stime="0.5" mtime="1.0" gflop="5.00000e-01" gbyte="0.1" omp_num_threads="1"></perf>
<modules nmod="2">
<module name="PAPI" time="0.0" ncpu="4" domain="15"></module>
</modules>
<cmdline realpath="model" md5sum="0" >model </cmdline>
<regions n="2" >
<region label="step" nexits="1" wtime="8.0" utime="7.0" stime="0" mtime="1.0" id="1">
<hpm api="PAPI" ncounter="2" eventset="0" gflop="5.00000e-01" >
<counter name="PAPI_TOT_INS" > 9007199254740993 </counter>
<counter name="PAPI_TOT_CYC" > 800 </counter>
</hpm>
<func name="MPI_Barrier" count="1" bytes="0" > 1.0 </func>
<regions n="1" >
<region label="solve" nexits="1" wtime="2.0" utime="2.0" stime="0" mtime="0" id="2">
<hpm api="PAPI" ncounter="2" eventset="0" gflop="1.50000e+00" >
<counter name="PAPI_TOT_INS" > 600 </counter>
<counter name="PAPI_TOT_CYC" > 200 </counter>
</hpm>
</region>
</regions>
</region>
<region label="ipm_noregion" nexits="1" wtime="2.0" utime="2.0" stime="0.5" mtime="0" id="0">
<hpm api="PAPI" ncounter="2" eventset="0" gflop="2.50000e+00" >
<counter name="PAPI_TOT_INS" > 9007199254741000 </counter>
<counter name="PAPI_TOT_CYC" > 1000 </counter>
</hpm>
</region>
</regions>
</task>
<task ipm_version="2.0.6" mpi_rank="1" mpi_size="2" stamp_init="100.0" stamp_final="110.0" pid="2" >
<host mach_name="x86_64" mach_info="x86_64_Linux" >node</host>
<perf wtime="1.00000e+01" utime="9.0" stime="0.5" mtime="1.0" gflop="0.00000e+00" gbyte="0.1" omp_num_threads="1"></perf>
<cmdline realpath="model" md5sum="0" >model </cmdline>
<regions n="2" >
<region label="step" nexits="1" wtime="2.0" utime="2.0" stime="0" mtime="1.0" id="1">
<hpm api="PAPI" ncounter="2" eventset="0" gflop="0.00000e+00" >
<counter name="PAPI_TOT_INS" > -5 </counter>
<counter name="PAPI_TOT_CYC" > 200 </counter>
</hpm>
<func name="MPI_Barrier" count="1" bytes="0" > 1.0 </func>
</region>
<region label="ipm_noregion" nexits="1" wtime="8.0" utime="7.0" stime="0.5" mtime="0" id="0">
<hpm api="PAPI" ncounter="2" eventset="0" gflop="0.00000e+00" >
<counter name="PAPI_TOT_CYC" > 900 </counter>
</hpm>
</region>
</regions>
</task>
</ipm_job_profile>
