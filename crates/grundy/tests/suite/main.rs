//! Tests through the public interface, as one program.

mod notation;
mod sequences;
mod vectors;
