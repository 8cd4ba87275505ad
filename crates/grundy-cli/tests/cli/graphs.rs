//! The games that are read from edge lists.

use serde_json::json;

use crate::run;

/// Runs `line` with `FILE` standing for a file that holds `contents`.
fn with_file(line: &str, contents: impl AsRef<[u8]>) -> crate::Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my edges.txt");
    std::fs::write(&path, contents).unwrap();
    run(&line.replace("FILE", &shlex::try_quote(path.to_str().unwrap()).unwrap()))
}

#[test]
fn a_draw_is_an_answer() {
    let answer = with_file("solve graph:FILE a --json", "a -> b -> a").json();
    assert_eq!([&answer["outcome"], &answer["value"]], ["D", "inf()"]);
}

#[test]
fn the_flag_settles_an_ambiguous_first_line() {
    let file = "3 2\r\n2 1\r\n1 0\r\n";
    with_file("values graph:FILE", file).fails(2, "line 1, column 1: this line is ambiguous");
    assert_eq!(with_file("values graph:FILE --first-line edge", file).ok(), "0 0\n1 1\n2 0\n3 1\n");
    assert_eq!(with_file("values graph:FILE --first-line counts", file).ok(), "0 0\n1 1\n2 0\n");
    run("solve graph:examples/missing.txt a").fails(1, "examples/missing.txt");
}

#[test]
fn values_list_every_vertex_and_names_stay_text() {
    let file = "from,to\n=1+1,\"a,b\"\n007,007\n007,=1+1\n007,\"a,b\"\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        with_file("values graph:FILE --format csv", utf16).ok(),
        "vertex,outcome,value,distance\n\"'=1+1\",N,1,1\n\"a,b\",P,0,0\n007,N,\"inf(0,1)\",1\n"
    );
    assert_eq!(with_file("values graph:FILE --misere", file).ok(), "=1+1 P\na,b N\n007 N\n");
    let listed = with_file("values graph:FILE --json --outcomes", file).json();
    assert_eq!(
        listed["vertices"][2],
        json!({"name": "007", "outcome": "N", "value": null, "distance": 1})
    );
    assert_eq!(with_file("values graph:FILE --format summary --json", file).json()["winning"], 2);
    with_file("values graph:FILE --to 5", file).fails(2, "every vertex");
    run("values nim").fails(2, "--to");
}

#[test]
fn a_winning_cut_leads_to_a_lost_position() {
    let game = "hackenbush:examples/house.txt";
    let answer = run(&format!("solve {game} left right trunk --json")).json();
    let words = answer["winning"][0]["to"].as_array().unwrap().iter();
    let words: Vec<&str> = words.map(|word| word.as_str().unwrap()).collect();
    assert_eq!(run(&format!("solve {game} {} --json", words.join(" "))).json()["outcome"], "P");
}

#[test]
fn a_file_that_could_be_read_another_way_is_refused_or_says_how_it_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let values = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        crate::pipe_in(folder.path(), &format!("values graph:{name}"), "")
    };
    values("g.csv", "node,succ1,succ2\n2,1,0\n1,0,\n").fails(2, "ambiguous");
    values("g.adj", "3\n2 2 3\n1 3\n0\n").fails(2, "counted-adjlist");
    values("g.adj", "0 1 1\n0 0 1\n0 0 0\n").fails(2, "matrix");
    values("g.csv", "a,b,capacity\n1,2,9\n").fails(0, "columns a and b");
    for text in ["V1,V2\na,b\n", "0,1\na,b\n", "source,target\nsource,a\n"] {
        values("g.csv", text).fails(0, "--first-line header");
    }
    assert_eq!(values("g.csv", "a,b\nb,c\n").err, "");
    assert_eq!(values("g.csv", "time,u,v\n100,1,2\n").ok(), "1 1\n2 0\n");
    assert!(values("g.csv", "Source,Target,Type\na,b,Undirected\n").ok().contains("inf"));
}
