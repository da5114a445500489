"""Compiles a kernel to an object file, in a process of its own: only this imports numba.

Importing numba and loading from its cache takes longer than most searches that a kernel
serves. An object file needs only llvmlite, which loads in a tenth of that.
"""

from __future__ import annotations

import sys
from importlib import import_module

from llvmlite import binding as llvm
from numba import cfunc

from satlife.sat.native.loader import ENTRY, host_machine


def object_code(package: str) -> bytes:
    entry = import_module(f"{package}.kernel").entry
    function = cfunc("int64(int64)", error_model="numpy")(entry)
    module, machine = llvm.parse_assembly(function.inspect_llvm()), host_machine()
    for each in (*module.functions, *module.global_variables):
        if each.name == function.native_name.removeprefix("cfunc."):  # its wrapper needs numba
            each.name = ENTRY
        elif not each.is_declaration:
            each.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


if __name__ == "__main__":
    sys.stdout.buffer.write(object_code(sys.argv[1]))
