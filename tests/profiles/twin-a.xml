<?xml version="1.0"?>
<mpiprof version="1" producer="mpiprof 0.1.0" ranks="2" mpi_library="Open MPI v4.1.4" flags="cycle_counter">
<setting text="OMPI_MCA_pml=ob1"/>
<setting text="OMPI_MCA_mpi_yield_when_idle=1"/>
<setting text="MPIPROF_OUTPUT=twin-a.xml"/>
<setting text="MPIPROF_PCONTROL=ipm"/>
<setting text="OMP_NUM_THREADS=1"/>
<node id="0" name="vm"/>
<command id="0" program="model" line="./model steps=2 dynamics=200 serial=100"/>
<rank id="0" state="finalized" end_code="0" node="0" pid="388" command="0" cpus="0-1" threads="1" started_at="1798890985132246635" wall_ns="613255458" init_ns="199310554" mpi_ns="13026728" calls="9" paused_ns="0" user_ns="6356000" system_ns="27727000" runqueue_ns="8326283" involuntary_switches="110" resident_bytes="15384576" peak_resident_bytes="15384576" cost_ns="520865" work_ns="400918176"/>
<rank id="1" state="finalized" end_code="0" node="0" pid="389" command="0" cpus="0-1" threads="1" started_at="1798890985134527851" wall_ns="610974181" init_ns="203727815" mpi_ns="181491" calls="9" paused_ns="0" user_ns="18729000" system_ns="10325000" runqueue_ns="6243265" involuntary_switches="23" resident_bytes="15319040" peak_resident_bytes="15319040" cost_ns="617874" work_ns="407064875"/>
<function id="0" name="MPI_Init" kind="init"/>
<function id="1" name="MPI_Comm_rank" kind="local"/>
<function id="2" name="MPI_Comm_size" kind="local"/>
<function id="3" name="MPI_Sendrecv" kind="receive"/>
<function id="4" name="MPI_Allreduce" kind="reduction"/>
<function id="5" name="MPI_Barrier" kind="barrier"/>
<function id="6" name="MPI_Finalize" kind="finalize"/>
<module id="0" path="/models/model" build_id="d6b401e429cc97c39626790a6ba8225a293bb216"/>
<module id="1" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40"/>
<frame id="0" module="0" offset="0x1261"><symbol function="_start" file="" line="0"/></frame>
<frame id="1" module="1" offset="0x27305"><symbol function="__libc_start_main" file="" line="0"/></frame>
<frame id="2" module="1" offset="0x2724a"></frame>
<frame id="3" module="0" offset="0x114f"><symbol function="main" file="/models/model.c" line="51"/></frame>
<frame id="4" module="0" offset="0x116d"><symbol function="main" file="/models/model.c" line="53"/></frame>
<frame id="5" module="0" offset="0x117c"><symbol function="main" file="/models/model.c" line="54"/></frame>
<frame id="6" module="0" offset="0x1197"><symbol function="main" file="/models/model.c" line="57"/></frame>
<frame id="7" module="0" offset="0x143a"><symbol function="dynamics" file="/models/model.c" line="35"/></frame>
<frame id="8" module="0" offset="0x119c"><symbol function="main" file="/models/model.c" line="58"/></frame>
<frame id="9" module="0" offset="0x1520"><symbol function="chemistry" file="/models/model.c" line="45"/></frame>
<frame id="10" module="0" offset="0x1204"><symbol function="main" file="/models/model.c" line="65"/></frame>
<frame id="11" module="0" offset="0x1209"><symbol function="main" file="/models/model.c" line="66"/></frame>
<stack id="0" frame="0"/>
<stack id="1" caller="0" frame="1"/>
<stack id="2" caller="1" frame="2"/>
<stack id="3" caller="2" frame="3"/>
<stack id="4" caller="2" frame="4"/>
<stack id="5" caller="2" frame="5"/>
<stack id="6" caller="2" frame="6"/>
<stack id="7" caller="6" frame="7"/>
<stack id="8" caller="2" frame="8"/>
<stack id="9" caller="8" frame="9"/>
<stack id="10" caller="2" frame="10"/>
<stack id="11" caller="2" frame="11"/>
<path id="0" function="0" stack="3" most_work_ns="124116" most_jitter_ns="301"/>
<path id="1" function="1" stack="4" most_work_ns="86720" most_jitter_ns="265"/>
<path id="2" function="2" stack="5" most_work_ns="38718" most_jitter_ns="102"/>
<path id="3" function="3" stack="7" most_work_ns="204536204" most_jitter_ns="4340835"/>
<path id="4" function="4" stack="9" most_work_ns="202061117" most_jitter_ns="1869391"/>
<path id="5" function="5" stack="10" most_work_ns="43775" most_jitter_ns="252"/>
<path id="6" function="6" stack="11" most_work_ns="31877" most_jitter_ns="234"/>
<group id="0"><run first="0" stride="1" count="2"/></group>
<comm id="0" name="MPI_COMM_WORLD" group="0" ordinal="0" instances="1"/>
<region id="0" name="step"/>
<region id="1" parent="0" name="chemistry"/>
<floor function="3" comm="0" size="13" variant="1" shortest_ns="36755"/>
<floor function="4" comm="0" size="4" variant="3" shortest_ns="17826"/>
<floor function="5" comm="0" size="65" variant="3" shortest_ns="18658"/>
<floor function="6" size="65" variant="4" shortest_ns="25558"/>
<!-- Each row ends with a semicolon, and leaves out zeros and absent ids (-1) at its end.
  cells: path comm region partner size messages_sent bytes_sent messages_received bytes_received calls time_ns shortest_ns longest_ns time_squares compute_ns compute_from compute_squares origin synchronised_ns
  samples: at_ns mpi_ns calls bytes_sent bytes_received resident_bytes
  long_calls: started_at time_ns path comm partner
  regions: region entries time_ns shortest_ns longest_ns time_squares cpu_ns peak_growth_bytes flops misnested
  positions: activity for_ns path comm partner tag
  pending: kind awaited path comm partner tag age_ns
  collectives: comm last_path entered
  events: at_ns time_ns path region partner bytes thread -->
<details>
<detail rank="0" dropped_events="0">
<cells rows="7">
0 -1 -1 -1 65 0 0 0 0 1 199310554 199310554 199310554 39724697157642328 124116 -1 15404872508;
1 -1 -1 -1 65 0 0 0 0 1 20 20 20 401 86720 0 7520395629;
2 -1 -1 -1 65 0 0 0 0 1 70 70 70 4915 11397 1 129894192;
3 0 0 1 13 2 16000 2 16000 2 11081759 36755 11045004 121993477894400 200224161 2 20044858376057828;
4 0 1 -1 4 2 16 2 16 2 1900313 21582 1878731 3530095995436 200217846 3 20043593151818872;
5 0 -1 -1 65 0 0 0 0 1 18958 18958 18958 359423474 43715 4 1911057283;
6 -1 -1 -1 65 0 0 0 0 1 25608 25608 25608 655792832 31497 5 992079575;
</cells>
<samples rows="20">
33965290 0 0 0 0 11108352;
65340762 0 0 0 0 12398592;
95842221 0 0 0 0 12398592;
126832485 0 0 0 0 12398592;
158823531 0 0 0 0 12398592;
187934442 0 0 0 0 14954496;
221753543 90 3 0 0 15224832;
250821801 90 3 0 0 15224832;
281909771 90 3 0 0 15224832;
313002458 11045094 4 8000 8000 15310848;
344084760 11045094 4 8000 8000 15310848;
375165539 11045094 4 8000 8000 15310848;
407256435 11045094 4 8000 8000 15310848;
438862012 12923825 5 8008 8008 15331328;
468944553 12923825 5 8008 8008 15331328;
501048994 12923825 5 8008 8008 15331328;
532162693 12960580 6 16008 16008 15331328;
563285676 12960580 6 16008 16008 15331328;
594404943 12960580 6 16008 16008 15331328;
613255458 13026730 9 16016 16016 15384576;
</samples>
<long_calls rows="5">
1798890985132549469 199310554 0 -1 -1;
1798890985432091506 11045004 3 0 1;
1798890985543250076 1878731 4 0 -1;
1798890985645219694 36755 3 0 1;
1798890985745476485 25608 6 -1 -1;
</long_calls>
<regions rows="2">
0 2 413418663 200255328 213163335 85540804086089264 4910473 147456;
1 2 202113964 100125713 101988250 20426761746009280 1952963;
</regions>
</detail>
<detail rank="1" dropped_events="0">
<cells rows="7">
0 -1 -1 -1 65 0 0 0 0 1 203727815 203727815 203727815 41505022906668208 115313 -1 13297121273;
1 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 74241 0 5511796563;
2 -1 -1 -1 65 0 0 0 0 1 160 160 160 25677 38718 1 1499094044;
3 0 0 0 13 2 16000 2 16000 2 92238 42013 50225 4287691398 204536204 2 20926950799947568;
4 0 1 -1 4 2 16 2 16 2 44847 17826 27020 1047904927 202061117 3 20416094814141192;
5 0 -1 -1 65 0 0 0 0 1 18658 18658 18658 348121535 43775 4 1916314529;
6 -1 -1 -1 65 0 0 0 0 1 25558 25558 25558 653230598 31877 5 1016198283;
</cells>
<samples rows="20">
31715721 0 0 0 0 11759616;
63028668 0 0 0 0 12271616;
94114564 0 0 0 0 12271616;
125200009 0 0 0 0 12271616;
157295771 0 0 0 0 12271616;
188383049 0 0 0 0 14880768;
219499901 190 3 0 0 15142912;
252040291 190 3 0 0 15142912;
282125555 190 3 0 0 15142912;
314543952 50415 4 8000 8000 15245312;
344624849 50415 4 8000 8000 15245312;
375702081 50415 4 8000 8000 15245312;
406785834 50415 4 8000 8000 15245312;
439541748 77436 5 8008 8008 15257600;
469624838 77436 5 8008 8008 15257600;
502045363 77436 5 8008 8008 15257600;
532751789 119449 6 16008 16008 15257600;
562864975 119449 6 16008 16008 15257600;
593969448 119449 6 16008 16008 15257600;
610974181 181492 9 16016 16016 15319040;
</samples>
<long_calls rows="5">
1798890985134806789 203727815 0 -1 -1;
1798890985443086271 50225 3 0;
1798890985645226417 42013 3 0;
1798890985545101708 27020 4 0 -1;
1798890985745476474 25558 6 -1 -1;
</long_calls>
<regions rows="2">
0 2 406729640 200254555 206475085 82733847780388128 306241 131072;
1 2 202098363 100114853 101983509 20423620244407624 123455;
</regions>
</detail>
</details>
<totals ranks="2">
<total function="MPI_Init" calls="2" time_ns="403038369" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_rank" calls="2" time_ns="50" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_size" calls="2" time_ns="230" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Sendrecv" calls="4" time_ns="11173997" messages_sent="4" bytes_sent="32000" messages_received="4" bytes_received="32000"/>
<total function="MPI_Allreduce" calls="4" time_ns="1945160" messages_sent="4" bytes_sent="32" messages_received="4" bytes_received="32"/>
<total function="MPI_Barrier" calls="2" time_ns="37616" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Finalize" calls="2" time_ns="51166" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
</totals>
</mpiprof>
