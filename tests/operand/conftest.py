from operand_support import kiosk, proxy, without_leftover_crds

__all__ = ["kiosk", "proxy", "without_leftover_crds"]
