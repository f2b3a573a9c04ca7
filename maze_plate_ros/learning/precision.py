"""Hidden layers in bfloat16, which is several times faster on a processor that has it."""

import torch


def half_precision(wanted: bool) -> torch.autocast:
    """A context that does nothing where bfloat16 would be emulated, and so slower."""
    probes = (getattr(torch.cpu, name, None) for name in ("_is_avx512_bf16_supported", "_is_amx_tile_supported"))
    return torch.autocast("cpu", torch.bfloat16, enabled=wanted and any(probe() for probe in probes if probe))
