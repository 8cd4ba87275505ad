//! Tests through the public interface, as one program.

mod classical;
mod notation;
mod sequences;
mod vectors;
