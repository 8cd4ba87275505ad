//! A route of the web API by its number, and then the request.
#![no_main]

use grundy_fuzz::{accept, budget};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&number, request)) = input.split_first() else { return };
    let route = grundy::web::ROUTES[usize::from(number) % grundy::web::ROUTES.len()];
    accept(grundy::web::respond(route, &String::from_utf8_lossy(request), &budget()));
});
