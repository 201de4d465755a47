<?xml version="1.0"?>
<mpiprof version="1" producer="mpiprof 0.1.0" ranks="4" mpi_library="Open MPI v4.1.4" flags="cycle_counter">
<setting text="OMPI_MCA_mpi_yield_when_idle=1"/>
<setting text="MPIPROF_PCONTROL=ipm"/>
<setting text="MPIPROF_TRACE=4"/>
<setting text="MPIPROF_OUTPUT=run.xml"/>
<note text="The trace is cut short; MPIPROF_TRACE sets the limit."/>
<node id="0" name="node1"/>
<command id="0" program="known_traffic" line="./known_traffic physics"/>
<rank id="0" state="finalized" end_code="0" node="0" pid="2204" command="0" cpus="0-1" threads="1" started_at="1798876736690654037" wall_ns="603999685" init_ns="595044351" mpi_ns="1873931" calls="32" paused_ns="0" user_ns="9138000" system_ns="30144000" runqueue_ns="392014403" involuntary_switches="89" resident_bytes="15843328" peak_resident_bytes="15843328" cost_ns="592958" work_ns="7081403"/>
<rank id="1" state="finalized" end_code="0" node="0" pid="2205" command="0" cpus="0-1" threads="1" started_at="1798876736702741094" wall_ns="587996985" init_ns="582847531" mpi_ns="1927981" calls="32" paused_ns="0" user_ns="5611000" system_ns="31922000" runqueue_ns="396633071" involuntary_switches="120" resident_bytes="15667200" peak_resident_bytes="15667200" cost_ns="784200" work_ns="3221473"/>
<rank id="2" state="finalized" end_code="0" node="0" pid="2206" command="0" cpus="0-1" threads="1" started_at="1798876736706709826" wall_ns="583991157" init_ns="579355670" mpi_ns="1674874" calls="32" paused_ns="0" user_ns="8508000" system_ns="27645000" runqueue_ns="381075240" involuntary_switches="151" resident_bytes="15732736" peak_resident_bytes="15732736" cost_ns="504078" work_ns="2960613"/>
<rank id="3" state="finalized" end_code="0" node="0" pid="2207" command="0" cpus="0-1" threads="1" started_at="1798876736722779306" wall_ns="567883330" init_ns="563900356" mpi_ns="912386" calls="32" paused_ns="0" user_ns="10623000" system_ns="25861000" runqueue_ns="362397227" involuntary_switches="85" resident_bytes="15679488" peak_resident_bytes="15679488" cost_ns="830322" work_ns="3070588"/>
<function id="0" name="MPI_Init" kind="init"/>
<function id="1" name="MPI_Comm_rank" kind="local"/>
<function id="2" name="MPI_Comm_size" kind="local"/>
<function id="3" name="MPI_Comm_split" kind="manage"/>
<function id="4" name="MPI_Comm_set_name" kind="local"/>
<function id="5" name="MPI_Pcontrol" kind="local"/>
<function id="6" name="MPI_Send" kind="send"/>
<function id="7" name="MPI_Irecv" kind="post" traits="nonblocking"/>
<function id="8" name="MPI_Wait" kind="wait"/>
<function id="9" name="MPI_Allreduce" kind="reduction"/>
<function id="10" name="MPI_Alltoall" kind="collective"/>
<function id="11" name="MPI_Finalize" kind="finalize"/>
<module id="0" path="./known_traffic" build_id="6b5fcca5c9a181e41ae5c48bad0fc63bb7bafc44"/>
<module id="1" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40"/>
<frame id="0" module="0" offset="0x1141"><symbol function="_start" file="" line="0"/></frame>
<frame id="1" module="1" offset="0x27305"><symbol function="__libc_start_main" file="" line="0"/></frame>
<frame id="2" module="1" offset="0x2724a"></frame>
<frame id="3" module="0" offset="0x13b3"><symbol function="main" file="./known_traffic.c" line="32"/></frame>
<frame id="4" module="0" offset="0x13cc"><symbol function="main" file="./known_traffic.c" line="33"/></frame>
<frame id="5" module="0" offset="0x13e5"><symbol function="main" file="./known_traffic.c" line="34"/></frame>
<frame id="6" module="0" offset="0x1412"><symbol function="main" file="./known_traffic.c" line="36"/></frame>
<frame id="7" module="0" offset="0x142c"><symbol function="main" file="./known_traffic.c" line="37"/></frame>
<frame id="8" module="0" offset="0x1445"><symbol function="main" file="./known_traffic.c" line="38"/></frame>
<frame id="9" module="0" offset="0x144a"><symbol function="main" file="./known_traffic.c" line="39"/></frame>
<frame id="10" module="0" offset="0x12d9"><symbol function="dynamics" file="./known_traffic.c" line="18"/></frame>
<frame id="11" module="0" offset="0x12ec"><symbol function="dynamics" file="./known_traffic.c" line="20"/></frame>
<frame id="12" module="0" offset="0x12a4"><symbol function="exchange" file="./known_traffic.c" line="13"/></frame>
<frame id="13" module="0" offset="0x1264"><symbol function="exchange" file="./known_traffic.c" line="12"/></frame>
<frame id="14" module="0" offset="0x12b5"><symbol function="exchange" file="./known_traffic.c" line="14"/></frame>
<frame id="15" module="0" offset="0x130f"><symbol function="dynamics" file="./known_traffic.c" line="21"/></frame>
<frame id="16" module="0" offset="0x1464"><symbol function="main" file="./known_traffic.c" line="40"/></frame>
<frame id="17" module="0" offset="0x1338"><symbol function="physics" file="./known_traffic.c" line="25"/></frame>
<frame id="18" module="0" offset="0x1342"><symbol function="physics" file="./known_traffic.c" line="26"/></frame>
<frame id="19" module="0" offset="0x1378"><symbol function="physics" file="./known_traffic.c" line="27"/></frame>
<frame id="20" module="0" offset="0x138e"><symbol function="physics" file="./known_traffic.c" line="28"/></frame>
<frame id="21" module="0" offset="0x147d"><symbol function="main" file="./known_traffic.c" line="41"/></frame>
<frame id="22" module="0" offset="0x14fd"><symbol function="main" file="./known_traffic.c" line="44"/></frame>
<frame id="23" module="0" offset="0x1506"><symbol function="main" file="./known_traffic.c" line="45"/></frame>
<stack id="0" frame="0"/>
<stack id="1" caller="0" frame="1"/>
<stack id="2" caller="1" frame="2"/>
<stack id="3" caller="2" frame="3"/>
<stack id="4" caller="2" frame="4"/>
<stack id="5" caller="2" frame="5"/>
<stack id="6" caller="2" frame="6"/>
<stack id="7" caller="2" frame="7"/>
<stack id="8" caller="2" frame="8"/>
<stack id="9" caller="2" frame="9"/>
<stack id="10" caller="9" frame="10"/>
<stack id="11" caller="9" frame="11"/>
<stack id="12" caller="11" frame="12"/>
<stack id="13" caller="11" frame="13"/>
<stack id="14" caller="11" frame="14"/>
<stack id="15" caller="9" frame="15"/>
<stack id="16" caller="2" frame="16"/>
<stack id="17" caller="16" frame="17"/>
<stack id="18" caller="16" frame="18"/>
<stack id="19" caller="18" frame="12"/>
<stack id="20" caller="18" frame="13"/>
<stack id="21" caller="18" frame="14"/>
<stack id="22" caller="16" frame="19"/>
<stack id="23" caller="16" frame="20"/>
<stack id="24" caller="2" frame="21"/>
<stack id="25" caller="2" frame="22"/>
<stack id="26" caller="2" frame="23"/>
<path id="0" function="0" stack="3" most_work_ns="235511" most_jitter_ns="457"/>
<path id="1" function="1" stack="4" most_work_ns="98006" most_jitter_ns="423"/>
<path id="2" function="2" stack="5" most_work_ns="24666" most_jitter_ns="199"/>
<path id="3" function="3" stack="6" most_work_ns="10295" most_jitter_ns="111"/>
<path id="4" function="4" stack="7" most_work_ns="21832" most_jitter_ns="159"/>
<path id="5" function="5" stack="8" most_work_ns="12538" most_jitter_ns="133"/>
<path id="6" function="5" stack="10" most_work_ns="35593" most_jitter_ns="165"/>
<path id="7" function="6" stack="12" most_work_ns="23865" most_jitter_ns="47381"/>
<path id="8" function="7" stack="13" most_work_ns="21571" most_jitter_ns="40169"/>
<path id="9" function="8" stack="14" most_work_ns="15443" most_jitter_ns="29830"/>
<path id="10" function="5" stack="15" most_work_ns="6780" most_jitter_ns="89"/>
<path id="11" function="5" stack="17" most_work_ns="12759" most_jitter_ns="140"/>
<path id="12" function="6" stack="19" most_work_ns="600" most_jitter_ns="32"/>
<path id="13" function="7" stack="20" most_work_ns="10535" most_jitter_ns="125"/>
<path id="14" function="8" stack="21" most_work_ns="37786" most_jitter_ns="171"/>
<path id="15" function="9" stack="22" most_work_ns="28382" most_jitter_ns="141"/>
<path id="16" function="5" stack="23" most_work_ns="6810" most_jitter_ns="105"/>
<path id="17" function="5" stack="24" most_work_ns="8632" most_jitter_ns="125"/>
<path id="18" function="10" stack="25" most_work_ns="11016" most_jitter_ns="111"/>
<path id="19" function="11" stack="26" most_work_ns="21892" most_jitter_ns="171"/>
<group id="0"><run first="0" stride="1" count="4"/></group>
<group id="1"><run first="0" stride="1" count="2"/></group>
<group id="2"><run first="2" stride="1" count="2"/></group>
<comm id="0" name="MPI_COMM_WORLD" group="0" ordinal="0" instances="1"/>
<comm id="1" name="physics" group="1" ordinal="0" created_by="3" instances="1"/>
<comm id="2" name="physics" group="2" ordinal="0" created_by="3" instances="1"/>
<region id="0" name="step"/>
<region id="1" parent="0" name="halo"/>
<region id="2" parent="0" name="physics"/>
<floor function="3" comm="0" size="65" variant="4" shortest_ns="495910"/>
<floor function="6" comm="0" size="10" variant="0" shortest_ns="1582"/>
<floor function="8" comm="0" size="10" variant="1" shortest_ns="10"/>
<floor function="6" comm="0" size="12" variant="0" shortest_ns="8843"/>
<floor function="8" comm="0" size="12" variant="1" shortest_ns="10"/>
<floor function="9" comm="1" size="4" variant="3" shortest_ns="11226"/>
<floor function="10" comm="0" size="8" variant="3" shortest_ns="6239"/>
<floor function="11" size="65" variant="4" shortest_ns="45107"/>
<floor function="9" comm="2" size="4" variant="3" shortest_ns="7370"/>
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
<detail rank="0" dropped_events="31">
<cells rows="24">
0 -1 -1 -1 65 0 0 0 0 1 595044351 595044351 595044351 354077780317643904 144205 -1 20795138043;
1 -1 -1 -1 65 0 0 0 0 1 4206 4206 4206 17692766 91125 0 8303945196;
2 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 24666 1 608451503;
3 0 -1 -1 65 0 0 0 0 1 1240631 1240631 1240631 1539166188318 8122 2 65968841;
4 1 -1 -1 65 0 0 0 0 1 881 881 881 776716 11967 3 143229658;
5 -1 -1 -1 65 0 0 0 0 1 210 210 210 44232 10756 4 115692633;
6 -1 0 -1 65 0 0 0 0 1 10 10 10 100 35593 5 1266869823;
7 0 1 1 10 5 5000 0 0 5 46669 1582 25087 812172566 19569 8 377882269;
8 0 1 3 10 0 0 5 5000 5 640 20 500 256164 20851 6 387671765;
9 0 1 3 10 0 0 0 0 5 271755 4366 221901 50410415142 15142 7 221798877 8;
10 -1 1 -1 65 0 0 0 0 1 10 10 10 100 6449 9 41597658;
11 -1 0 -1 65 0 0 0 0 1 10 10 10 100 11947 10 142750629;
12 0 2 1 12 1 3000 0 0 1 8843 8843 8843 78202124 600 13 361077;
13 0 2 3 12 0 0 1 3000 1 70 70 70 4915 10535 11 111001443;
14 0 2 3 12 0 0 0 0 1 76814 76814 76814 5900487194 3615 12 13071082 13;
15 1 2 -1 4 1 8 1 8 1 31376 31376 31376 984505018 28382 14 805558039;
16 -1 2 -1 65 0 0 0 0 1 0 0 0 0 6229 15 38804127;
17 -1 0 -1 65 0 0 0 0 1 10 10 10 100 8271 16 68425313;
18 0 -1 0 5 1 16 1 16;
18 0 -1 1 5 1 16 1 16;
18 0 -1 2 5 1 16 1 16;
18 0 -1 3 5 1 16 1 16;
18 0 -1 -1 8 0 0 0 0 1 121301 121301 121301 14713936198 11016 17 121361941;
19 -1 -1 -1 65 0 0 0 0 1 70465 70465 70465 4965337871 18768 18 352238090;
</cells>
<samples rows="20">
34606933 0 0 0 0 6475776;
62726475 0 0 0 0 9097216;
104016311 0 0 0 0 12439552;
125143528 0 0 0 0 12439552;
168658755 0 0 0 0 12439552;
187774021 0 0 0 0 12439552;
235264570 0 0 0 0 12439552;
250379946 0 0 0 0 12439552;
286391766 0 0 0 0 12439552;
313521691 0 0 0 0 12861440;
344637094 0 0 0 0 14422016;
384135176 0 0 0 0 14422016;
407313725 0 0 0 0 14422016;
439189022 0 0 0 0 14671872;
469323370 0 0 0 0 14671872;
501508179 0 0 0 0 14671872;
531670059 0 0 0 0 14671872;
564043589 0 0 0 0 15126528;
594213401 0 0 0 0 15183872;
603997532 1873936 32 8072 8072 15843328;
</samples>
<long_calls rows="5">
1798876736691038350 595044351 0 -1 -1;
1798876737286210853 1240631 3 0 -1;
1798876737287590512 221901 9 0 3;
1798876737288089717 121301 18 0 -1;
1798876737287927615 76814 14 0 3;
</long_calls>
<regions rows="3">
0 1 591602 591602 591602 349993915394 443000 192512;
1 1 380998 380998 380998 145159899474 443000 192512;
2 1 166638 166638 166638 27768446743;
</regions>
<events rows="4">
384313 595044351 0 -1 -1;
595519791 4206 1 -1 -1;
595548664 30 2 -1 -1;
595556816 1240631 3 -1 -1;
</events>
</detail>
<detail rank="1" dropped_events="31">
<cells rows="24">
0 -1 -1 -1 65 0 0 0 0 1 582847531 582847531 582847531 339711244770191936 235511 -1 55465640568;
1 -1 -1 -1 65 0 0 0 0 1 3885 3885 3885 15099431 98006 0 9605225227;
2 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 13500 1 182253935;
3 0 -1 -1 65 0 0 0 0 1 1292168 1292168 1292168 1669698793939 10295 2 105994507;
4 1 -1 -1 65 0 0 0 0 1 1091 1091 1091 1191654 21832 3 476661546;
5 -1 -1 -1 65 0 0 0 0 1 180 180 180 32497 12538 4 157219274;
6 -1 0 -1 65 0 0 0 0 1 0 0 0 0 23615 5 557679566;
7 0 1 2 10 5 5000 0 0 5 305165 5468 244765 61786582790 23865 8 562902642;
8 0 1 0 10 0 0 5 5000 5 4066 40 3324 11329588 21571 6 415786337;
9 0 1 0 10 0 0 0 0 5 480 10 430 186155 15443 7 225673024 8;
10 -1 1 -1 65 0 0 0 0 1 20 20 20 401 6780 9 45969996;
11 -1 0 -1 65 0 0 0 0 1 10 10 10 100 12759 10 162793097;
12 0 2 2 12 1 3000 0 0 1 87690 87690 87690 7689686523 540 13 292472;
13 0 2 0 12 0 0 1 3000 1 70 70 70 4915 9283 11 86189944;
14 0 2 0 12 0 0 0 0 1 30 30 30 903 37786 12 1427811055 13;
15 1 2 -1 4 1 8 1 8 1 11226 11226 11226 126039989 11166 14 124694376;
16 -1 2 -1 65 0 0 0 0 1 10 10 10 100 6810 15 46378314;
17 -1 0 -1 65 0 0 0 0 1 10 10 10 100 8422 16 70939663;
18 0 -1 0 5 1 16 1 16;
18 0 -1 1 5 1 16 1 16;
18 0 -1 2 5 1 16 1 16;
18 0 -1 3 5 1 16 1 16;
18 0 -1 -1 8 0 0 0 0 1 171646 171646 171646 29462397696 10235 17 104760828;
19 -1 -1 -1 65 0 0 0 0 1 50204 50204 50204 2520533879 15162 18 229905246;
</cells>
<samples rows="19">
35976155 0 0 0 0 8511488;
63903310 0 0 0 0 9371648;
98336063 0 0 0 0 9285632;
140720301 0 0 0 0 12283904;
167923085 0 0 0 0 12283904;
206659630 0 0 0 0 12283904;
223065071 0 0 0 0 12283904;
254249787 0 0 0 0 12283904;
281368635 0 0 0 0 12283904;
313481185 0 0 0 0 12288000;
347903132 0 0 0 0 13680640;
379207817 0 0 0 0 14290944;
407352326 0 0 0 0 14290944;
438504883 0 0 0 0 14290944;
469645944 0 0 0 0 14565376;
503917787 0 0 0 0 14565376;
535393266 0 0 0 0 14565376;
563968318 0 0 0 0 14909440;
587995102 1927987 32 8072 8072 15667200;
</samples>
<long_calls rows="5">
1798876736703191215 582847531 0 -1 -1;
1798876737286164464 1292168 3 0 -1;
1798876737287560507 244765 7 0 2;
1798876737288089337 171646 18 0 -1;
1798876737287915948 87690 12 0 2;
</long_calls>
<regions rows="3">
0 1 575949 575949 575949 331717788795 168000 442368;
1 1 377763 377763 377763 142705429859 168000 442368;
2 1 164555 164555 164555 27078532304;
</regions>
<events rows="4">
450121 582847531 0 -1 -1;
583395659 3885 1 -1 -1;
583413045 30 2 -1 -1;
583423370 1292168 3 -1 -1;
</events>
</detail>
<detail rank="2" dropped_events="31">
<cells rows="24">
0 -1 -1 -1 65 0 0 0 0 1 579355670 579355670 579355670 335652993184660736 122462 -1 14997124275;
1 -1 -1 -1 65 0 0 0 0 1 2934 2934 2934 8610579 73189 0 5356661554;
2 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 11987 1 143709484;
3 0 -1 -1 65 0 0 0 0 1 1124137 1124137 1124137 1263685135636 10065 2 101304620;
4 2 -1 -1 65 0 0 0 0 1 721 721 721 519951 21171 3 448236374;
5 -1 -1 -1 65 0 0 0 0 1 70 70 70 4915 11156 4 124470809;
6 -1 0 -1 65 0 0 0 0 1 10 10 10 100 25818 5 666596388;
7 0 1 3 10 5 5000 0 0 5 227829 5988 134711 21690871160 15042 8 222978789;
8 0 1 1 10 0 0 5 5000 5 2433 50 2143 4616468 18818 6 319575569;
9 0 1 1 10 0 0 0 0 5 290 10 240 58474 12017 7 135661483 8;
10 -1 1 -1 65 0 0 0 0 1 10 10 10 100 6219 9 38679454;
11 -1 0 -1 65 0 0 0 0 1 10 10 10 100 12238 10 149775074;
12 0 2 3 12 1 3000 0 0 1 141300 141300 141300 19965932435 500 13 250748;
13 0 2 1 12 0 0 1 3000 1 130 130 130 16951 8993 11 80881613;
14 0 2 1 12 0 0 0 0 1 10 10 10 100 5247 12 27539732 13;
15 2 2 -1 4 1 8 1 8 1 61101 61101 61101 3733354070 9794 14 95934505;
16 -1 2 -1 65 0 0 0 0 1 10 10 10 100 6599 15 43558003;
17 -1 0 -1 65 0 0 0 0 1 10 10 10 100 8322 16 69262662;
18 0 -1 0 5 1 16 1 16;
18 0 -1 1 5 1 16 1 16;
18 0 -1 2 5 1 16 1 16;
18 0 -1 3 5 1 16 1 16;
18 0 -1 -1 8 0 0 0 0 1 6239 6239 6239 38928998 10335 17 106820972;
19 -1 -1 -1 65 0 0 0 0 1 107600 107600 107600 11577882280 21892 18 479288982;
</cells>
<samples rows="19">
32180240 0 0 0 0 8552448;
72144918 0 0 0 0 9330688;
94307050 0 0 0 0 11841536;
136785188 0 0 0 0 12369920;
163991017 0 0 0 0 12369920;
191970309 0 0 0 0 12369920;
219134175 0 0 0 0 12369920;
250243919 0 0 0 0 12369920;
282353605 0 0 0 0 12369920;
319961976 0 0 0 0 12701696;
344057032 0 0 0 0 14336000;
375198764 0 0 0 0 14336000;
407391444 0 0 0 0 14336000;
438537211 0 0 0 0 14585856;
469675238 0 0 0 0 14585856;
502291650 0 0 0 0 14585856;
531466927 0 0 0 0 14585856;
567942288 0 0 0 0 15044608;
583989204 1674878 32 8072 8072 15732736;
</samples>
<long_calls rows="5">
1798876736707020399 579355670 0 -1 -1;
1798876737286474276 1124137 3 0 -1;
1798876737287961896 141300 12 0 3;
1798876737287692313 134711 7 0 3;
1798876737288232760 107600 19 -1 -1;
</long_calls>
<regions rows="3">
0 1 558052 558052 558052 311422883845 210000 163840;
1 1 282942 282942 282942 80056302047 146000 163840;
2 1 233508 233508 233508 54526198904;
</regions>
<events rows="4">
310573 579355670 0 -1 -1;
579739432 2934 1 -1 -1;
579754355 30 2 -1 -1;
579764450 1124137 3 -1 -1;
</events>
</detail>
<detail rank="3" dropped_events="31">
<cells rows="24">
0 -1 -1 -1 65 0 0 0 0 1 563900356 563900356 563900356 317983612512453312 201901 -1 40764130670;
1 -1 -1 -1 65 0 0 0 0 1 2814 2814 2814 7919719 78046 0 6091250808;
2 -1 -1 -1 65 0 0 0 0 1 40 40 40 1605 14191 1 201389503;
3 0 -1 -1 65 0 0 0 0 1 495910 495910 495910 245926755075 8532 2 72807534;
4 2 -1 -1 65 0 0 0 0 1 590 590 590 349141 14291 3 204242010;
5 -1 -1 -1 65 0 0 0 0 1 170 170 170 28986 9784 4 95738420;
6 -1 0 -1 65 0 0 0 0 1 10 10 10 100 21702 5 470993542;
7 0 1 0 10 5 5000 0 0 5 159908 6008 86168 9888225708 16534 8 269114278;
8 0 1 2 10 0 0 5 5000 5 2473 50 2163 4707138 17355 6 274058223;
9 0 1 2 10 0 0 0 0 5 160 10 100 11033 11727 7 128525702 8;
10 -1 1 -1 65 0 0 0 0 1 10 10 10 100 6389 9 40826156;
11 -1 0 -1 65 0 0 0 0 1 10 10 10 100 11527 10 132876377;
12 0 2 0 12 1 3000 0 0 1 127840 127840 127840 16343262934 540 13 292472;
13 0 2 2 12 0 0 1 3000 1 120 120 120 14443 8753 11 76616092;
14 0 2 2 12 0 0 0 0 1 20 20 20 401 3775 12 14255414 13;
15 2 2 -1 4 1 8 1 8 1 7370 7370 7370 54331633 9544 14 91092565;
16 -1 2 -1 65 0 0 0 0 1 10 10 10 100 6780 15 45969996;
17 -1 0 -1 65 0 0 0 0 1 0 0 0 0 8632 16 74526661;
18 0 -1 0 5 1 16 1 16;
18 0 -1 1 5 1 16 1 16;
18 0 -1 2 5 1 16 1 16;
18 0 -1 3 5 1 16 1 16;
18 0 -1 -1 8 0 0 0 0 1 69824 69824 69824 4875418337 9413 17 88617052;
19 -1 -1 -1 65 0 0 0 0 1 45107 45107 45107 2034669585 14902 18 222076698;
</cells>
<samples rows="19">
35880162 0 0 0 0 8830976;
71923338 0 0 0 0 12394496;
99858615 0 0 0 0 12394496;
136565391 0 0 0 0 12394496;
159905891 0 0 0 0 12394496;
203100629 0 0 0 0 12394496;
219878736 0 0 0 0 12394496;
254224899 0 0 0 0 12492800;
282334937 0 0 0 0 13697024;
315875638 0 0 0 0 14299136;
351967287 0 0 0 0 14299136;
379902483 0 0 0 0 14299136;
407104045 0 0 0 0 14548992;
438244985 0 0 0 0 14548992;
469420327 0 0 0 0 14548992;
504036664 0 0 0 0 15081472;
534566162 0 0 0 0 15081472;
562737461 0 0 0 0 15147008;
567881207 912391 32 8072 8072 15679488;
</samples>
<long_calls rows="5">
1798876736723216388 563900356 0 -1 -1;
1798876737287220369 495910 3 0 -1;
1798876737287998340 127840 12 0;
1798876737287884701 86168 7 0;
1798876737288171729 69824 18 0 -1;
</long_calls>
<regions rows="3">
0 1 417242 417242 417242 174091416391 162000 303104;
1 1 214550 214550 214550 46031773235;
2 1 164695 164695 164695 27124696351 162000 303104;
</regions>
<events rows="4">
437082 563900356 0 -1 -1;
564415485 2814 1 -1 -1;
564432490 40 2 -1 -1;
564441063 495910 3 -1 -1;
</events>
</detail>
</details>
<totals ranks="4">
<total function="MPI_Init" calls="4" time_ns="2321147908" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_rank" calls="4" time_ns="13839" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_size" calls="4" time_ns="130" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_split" calls="4" time_ns="4152846" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_set_name" calls="4" time_ns="3283" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Pcontrol" calls="24" time_ns="810" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Send" calls="24" time_ns="1105244" messages_sent="24" bytes_sent="32000" messages_received="0" bytes_received="0"/>
<total function="MPI_Irecv" calls="24" time_ns="10002" messages_sent="0" bytes_sent="0" messages_received="24" bytes_received="32000"/>
<total function="MPI_Wait" calls="24" time_ns="349559" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Allreduce" calls="4" time_ns="111073" messages_sent="4" bytes_sent="32" messages_received="4" bytes_received="32"/>
<total function="MPI_Alltoall" calls="4" time_ns="369010" messages_sent="16" bytes_sent="256" messages_received="16" bytes_received="256"/>
<total function="MPI_Finalize" calls="4" time_ns="273376" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
</totals>
</mpiprof>
