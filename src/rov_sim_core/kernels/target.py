"""What machine code is made for: this processor."""

from functools import cache

import llvmlite.binding as llvm

ENTRY = "entry"
"""The one function that a piece of machine code shows."""


@cache
def target_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=3,
        reloc="pic",
        codemodel="small",
    )
