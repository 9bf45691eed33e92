# The odd types with every standard trait that they can have, and with the macro of another crate.
version: 1
rust:
  derive: [Eq, Hash, Ord, PartialOrd, Copy, Default, "@enum=thiserror::Error"]
  dependencies: [thiserror@2/std]
  variants: [OddSpecMode.fast=Quick]
