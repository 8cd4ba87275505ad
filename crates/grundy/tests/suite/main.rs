//! Tests through the public interface, as one program.

mod classical;
mod layers;
mod notation;
mod quotients;
mod sequences;
mod vectors;
