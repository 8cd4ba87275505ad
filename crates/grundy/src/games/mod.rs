//! The games, one file or folder each, with its moves, its theorem and its explanation. A new game
//! is one more, and a line in the catalogue below.

mod all_but;
mod chomp;
mod coins;
mod cram;
mod dynamic;
mod epstein;
mod euclid;
mod extended;
mod form;
mod function;
mod graph;
mod grundy;
pub(crate) mod guises;
mod hackenbush;
mod hex;
mod imitation;
mod lasker;
mod moore;
mod nim;
mod nimble;
pub(crate) mod octal;
mod pilesize;
mod plainim;
pub(crate) mod rules;
mod sorted_nim;
mod staircase;
mod subtract;
mod vertex_kayles;
mod welter;
mod wythoff;

use crate::game::GameInfo;

pub(crate) static CATALOGUE: &[GameInfo] = &[
    nim::ENTRY,
    subtract::ENTRY,
    all_but::ENTRY,
    octal::CODE,
    octal::KAYLES,
    octal::DAWSON_KAYLES,
    octal::DAWSON_CHESS,
    octal::OFFICERS,
    octal::TREBLECROSS,
    grundy::ENTRY,
    lasker::ENTRY,
    plainim::ENTRY,
    moore::ENTRY,
    staircase::ENTRY,
    sorted_nim::ENTRY,
    nimble::ENTRY,
    welter::ENTRY,
    euclid::ENTRY,
    wythoff::ENTRY,
    dynamic::ONE_PILE,
    dynamic::FIBONACCI,
    pilesize::ENTRY,
    dynamic::TWO_PILE,
    dynamic::TWO_PILE_GAP,
    imitation::ENTRY,
    epstein::ENTRY,
    coins::ENTRY,
    cram::ENTRY,
    chomp::ENTRY,
    hex::ENTRY,
    graph::ENTRY,
    hackenbush::ENTRY,
    vertex_kayles::NODE,
    vertex_kayles::ARC,
    form::ENTRY,
    rules::ENTRY,
];
