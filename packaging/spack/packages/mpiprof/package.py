# Since 1.0, MakefilePackage is not in spack.package: Spack adds that import as it loads this file.
# flake8: noqa: F403, F405
import os

from spack.package import *


class Mpiprof(MakefilePackage):
    """An MPI profiler for programs that cannot be recompiled."""

    # The archive that `make dist` writes, in the directory where Spack is run.
    url = "file://{}/mpiprof-0.1.0.tar.gz".format(os.getcwd())
    manual_download = True

    version("0.1.0")

    depends_on("c", type="build")
    depends_on("cxx", type="build")  # for the demangler in its library
    depends_on("pkgconfig", type="build")
    depends_on("python@3.6:", type="build")
    depends_on("mpi")
    depends_on("elfutils")
    depends_on("expat")
    depends_on("libunwind@1.3:")
    depends_on("zlib-api")

    @property
    def build_targets(self):
        return ["MPICC={}".format(self.spec["mpi"].mpicc)]

    @property
    def install_targets(self):
        return self.build_targets + ["install", "PREFIX={}".format(self.prefix)]

    def setup_run_environment(self, env):
        # So that LD_PRELOAD=libmpiprof.so needs no directory.
        env.append_path("LD_LIBRARY_PATH", self.prefix.lib)
