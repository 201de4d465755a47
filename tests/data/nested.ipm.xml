<?xml version="1.0" encoding="iso-8859-1"?>
<ipm_job_profile>
<task ipm_version="2.0.6" cookie="nocookie" mpi_rank="0" mpi_size="2" stamp_init="1700000000.000000" stamp_final="1700000010.000000" username="unknown" allocationname="unknown" flags="0" pid="100" >
<job nhosts="2" ntasks="2" start="1700000000" final="1700000010" cookie="nocookie" code="unknown" >unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux" >north</host>
<perf wtime="1.00000e+01" utime="9.00000e+00" stime="5.00000e-01" mtime="3.75000e+00" gflop="0.00000e+00" gbyte="5.00000e-01" omp_num_threads="1"></perf>
<cmdline realpath="/home/ocean" md5sum="0" >./ocean -n 5 </cmdline>
<regions n="2" >
<region label="step" nexits="5" wtime="8.00000e+00" utime="7.00000e+00" stime="0.00000e+00" mtime="3.50000e+00" id="1">
<func name="MPI_Send" count="2" bytes="0.0000e+00" > 2.5000e-01 </func>
<func name="MPI_Send" count="10" bytes="1.0240e+04" > 1.2500e+00 </func>
<func name="MPI_Allreduce" count="5" bytes="4.0000e+01" > 2.0000e+00 </func>
<regions n="1" >
<region label="halo" nexits="10" wtime="2.00000e+00" utime="1.00000e+00" stime="0.00000e+00" mtime="1.25000e+00" id="2">
<func name="MPI_Send" count="10" bytes="1.0240e+04" > 1.2500e+00 </func>
</region>
</regions>
</region>
<region label="ipm_noregion" nexits="1" wtime="2.00000e+00" utime="2.00000e+00" stime="-1.00000e-06" mtime="2.50000e-01" id="0">
<func name="MPI_Init" count="1" bytes="0.0000e+00" > 0.0000e+00 </func>
<func name="MPI_Barrier" count="1" bytes="0.0000e+00" > 2.5000e-01 </func>
<func name="fopen" count="1" bytes="0.0000e+00" > 1.0000e-01 </func>
</region>
</regions>
<hash nlog="20" nkey="6" >
<hent key="0140020000000000000000003FFFFFFF" call="MPI_Send" bytes="0" orank="0" region="1" callsite="0" count="2" tid="0" >2.5000e-01 1.0000e-01 1.5000e-01</hent>
<hent key="01400300000000000000040000000001" call="MPI_Send" bytes="1024" orank="1" region="2" callsite="0" count="10" tid="0" >1.2500e+00 1.0000e-02 5.0000e-01</hent>
<hent key="0BC00200000000000000000800000000" call="MPI_Allreduce" bytes="8" orank="0" region="1" callsite="0" count="5" tid="0" >2.0000e+00 1.0000e-01 1.0000e+00</hent>
<hent key="00000100000000000000000000000000" call="MPI_Init" bytes="0" orank="0" region="0" callsite="0" count="1" tid="0" >0.0000e+00 0.0000e+00 0.0000e+00</hent>
<hent key="09C00100000000000000000000000000" call="MPI_Barrier" bytes="0" orank="0" region="0" callsite="0" count="1" tid="0" >2.5000e-01 2.5000e-01 2.5000e-01</hent>
<hent key="32000100000000000000000000000000" call="fopen" bytes="0" orank="0" region="0" callsite="0" count="1" tid="0" >1.0000e-01 1.0000e-01 1.0000e-01</hent>
</hash>
<internal rank="0" log_i="1700000010.000000" log_t="1.7000e+09" report_delta="-1.0000e+00" fname="./ocean.ipm.xml" logrank="0" ></internal>
</task>
<task ipm_version="2.0.6" cookie="nocookie" mpi_rank="1" mpi_size="2" stamp_init="1700000000.000000" stamp_final="1700000010.000000" username="unknown" allocationname="unknown" flags="0" pid="101" >
<job nhosts="2" ntasks="2" start="1700000000" final="1700000010" cookie="nocookie" code="unknown" >unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux" >south</host>
<perf wtime="1.00000e+01" utime="9.00000e+00" stime="5.00000e-01" mtime="1.00000e+00" gflop="0.00000e+00" gbyte="2.50000e-01" omp_num_threads="1"></perf>
<cmdline realpath="/home/ocean" md5sum="0" >./ocean -n 5 </cmdline>
<regions n="2" >
<region label="input" nexits="1" wtime="1.00000e+00" utime="1.00000e+00" stime="0.00000e+00" mtime="7.50000e-01" id="1">
<func name="MPI_Irecv" count="10" bytes="1.0240e+04" > 7.5000e-01 </func>
</region>
<region label="ipm_noregion" nexits="1" wtime="9.00000e+00" utime="8.00000e+00" stime="5.00000e-01" mtime="2.50000e-01" id="0">
<func name="MPI_Waitall" count="1" bytes="1.0240e+04" > 2.5000e-01 </func>
</region>
</regions>
<hash nlog="11" nkey="3" >
<hent key="03C00200000000000000040000000000" call="MPI_Irecv" bytes="1024" orank="0" region="1" callsite="0" count="6" tid="0" >5.0000e-01 1.0000e-02 2.0000e-01</hent>
<hent key="03C0020000000000000004003FFFFFFD" call="MPI_Irecv" bytes="1024" orank="0" region="1" callsite="0" count="4" tid="0" >2.5000e-01 1.0000e-02 2.0000e-01</hent>
<hent key="04C00100000000000000280000000000" call="MPI_Waitall" bytes="10240" orank="0" region="0" callsite="0" count="1" tid="0" >2.5000e-01 2.5000e-01 2.5000e-01</hent>
</hash>
<internal rank="1" log_i="1700000010.000000" log_t="1.7000e+09" report_delta="-1.0000e+00" fname="./ocean.ipm.xml" logrank="0" ></internal>
</task>
</ipm_job_profile>
