//! Automata and statements, for other programs.
