//! Each way of writing an edge list, and each way of being ambiguous.

use super::*;

/// The edges as `from>to`, sorted, and then the vertices that have none.
fn read_as(text: &str, first_line: FirstLine, directed: bool) -> Result<String> {
    let [plain, csv] = [false, true].map(|is_csv| {
        EdgeList::read(Text::new(text), is_csv, first_line, directed, &Budget::unlimited())
    });
    let EdgeList { names, edges, .. } = plain?;
    assert_eq!(csv.unwrap().edges, edges, "{text:?}");
    let mut items: Vec<String> = edges
        .iter()
        .map(|&[from, to]| format!("{}>{}", names.name(from), names.name(to)))
        .collect();
    items.sort();
    let lone = names.in_order().into_iter().filter(|vertex| !edges.as_flattened().contains(vertex));
    items.extend(lone.map(|vertex| names.name(vertex).to_owned()));
    Ok(items.join("|"))
}

fn read(text: &str) -> String {
    read_as(text, FirstLine::Auto, true).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[test]
fn every_form_gives_the_same_graph() {
    for text in [
        "a b\nb c\nd",
        "  a   b \n\n\tb c\nd\n",
        "a,b\nb, c\nd,\n,\n",
        "a\tb\nb\t\tc\nd\t\n",
        "sep=;\na;b;\nb;c;\nd;;",
        "a | b\nb | c\nd",
        "a -> b\nb->c\nd ->",
        "a → b --> c; d",
        "c <- b <- a\nd",
        "# moves\n% more\na b # first\nb,c // second\nd",
        "from,to\na,b\nb,c\nd,",
        "\"Source\",\"Target\"\n\"a\",\"b\"\n\"b\",\"c\"\n\"d\",\"\"",
        "to from\nb a\nc b\nd",
        "id,weight,target,source\n1,,b,a\n2,7,c,b\n3,,,d",
        ",from_node,to_node\n0,a,b\n1,b,c\n2,d,",
        "Moves of my game\nExported today,\n\nfrom,to\na,b\nb,c\nd,",
        "4 2\na b\nb c\nd",
        "a: b\nb: c\nd:",
        "a: [b],\nb -> [c]\nd: []",
        "('a', 'b'),\n('b', 'c')\nd",
        "a b {}\nb c {'weight': 1, 'x': 2}\nd",
        "a -> b [color=red];\nb -> {c};\nd;",
        "#from,to\n# a note, with a comma\na,b #first\nb,c\nd,",
    ] {
        assert_eq!(read(text), "a>b|b>c|d", "{text:?}");
    }
}

#[test]
fn names_stay_text() {
    assert_eq!(read("007 7\n7 7.5\n-1 1e3"), "-1>1e3|007>7|7>7.5");
    assert_eq!(read("-1 -2\n1 2"), "-1>-2|1>2");
    assert_eq!(read("[0,0]: [0,1]\n[0,1] -> [1,1]"), "[0,0]>[0,1]|[0,1]>[1,1]");
    assert_eq!(
        read("New York,\"Paris, TX\"\n\"say \"\"hi\"\"\",C#"),
        "New York>Paris, TX|say \"hi\">C#"
    );
    assert_eq!(read("(0, 0) (0, 1)\n12:30 a:b"), "(0, 0)>(0, 1)|12:30>a:b");
    assert_eq!(read("New York -> Rome, Oslo"), "New York>Oslo|New York>Rome");
    assert_eq!(read("1 -> 2 3\n3 <-> 4\n5: 1, 2"), "1>2|1>3|3>4|4>3|5>1|5>2");
    assert_eq!(read("source target\ntarget sink"), "source>target|target>sink");
    assert_eq!(read("to from\nfrom x"), "from>x|to>from");
    assert_eq!(read("a b\n1 2\nc d"), "1>2|a>b|c>d");
    assert_eq!(read("(1,1)\n(0,0) (0,1)"), "(0,0)>(0,1)|(1,1)");
    assert_eq!(read("x\nstart,end\nend,x"), "end>x|start>end");
    assert_eq!(read("id,u,v\n7,1,2"), "1>2");
    assert_eq!(read("Moves from here to there\nfrom,to\n1,2 # {"), "1>2");
    assert_eq!(read("```\nfrom,to\na,b;c\n```"), "a>b;c");
    assert_eq!(read("u v\n1 2"), "1>2");
    assert_eq!(
        read_as("a -- b\nb - c\nc~a\na <-> d", FirstLine::Auto, false).unwrap(),
        "a>b|a>d|b>c|c>a"
    );
}

#[test]
fn a_line_of_counts_is_told_from_an_edge() {
    assert_eq!(read("3 5\n1 2\n2 1\n1 1\n2 2\n1 2"), "1>1|1>2|1>2|2>1|2>2|3");
    assert_eq!(read("4 2\n0 -> 1\n1 -> 2"), "0>1|1>2|3");
    assert_eq!(read("3 2\n1 2 50\n2 3 60"), "1>2|2>3");
    assert_eq!(read("1 2\n2 3\n3 4"), "1>2|2>3|3>4");
    assert_eq!(read("1 0"), "1>0");
    let chain = "3 2\n2 1\n1 0";
    assert_eq!(read_as(chain, FirstLine::Edge, true).unwrap(), "1>0|2>1|3>2");
    assert_eq!(read_as(chain, FirstLine::Counts, true).unwrap(), "1>0|2>1");
    assert_eq!(read_as("x y\na b", FirstLine::Header, true).unwrap(), "a>b");
    assert_eq!(read_as("3\n1 2", FirstLine::Counts, true).unwrap(), "1>2|3");
    assert!(read_as("3 3\n1 2", FirstLine::Counts, true).is_err());
    assert!(read_as("99999999999 1\n1 2", FirstLine::Counts, true).is_err());
}

#[test]
fn doubt_is_an_error_that_names_the_line() {
    for (text, line, words) in [
        ("3 2\n2 1\n1 0", 1, "--first-line counts"),
        ("1\n3 2\n1 2\n2 3", 2, "ambiguous"),
        ("4 3\n1 2\n2 3\n3 4\n2\n1 2", 1, "more input follows"),
        ("3 2\n1 2\n2 3\n0 0", 1, "more input follows"),
        ("2\n3 2\n1 2\n2 3\n2 1\n1 2", 2, "more input follows"),
        ("3 1\n1 2 9\n2 3 9", 3, "after all the edges"),
        ("[[1,2],[2,3]]\n", 1, "a list of two"),
        ("a -> b: 5\n", 1, "a name and a label"),
        ("a b\nb -- c", 2, "no direction"),
        ("3 9\n1 2\n2 3\n", 1, "seems to promise"),
        ("1 2\n2 3\n1 2 3\n", 3, "3 fields"),
        ("a -> b\nb -> c\na -> b c", 3, "ambiguous"),
        ("a b\na -> b, c -> d", 2, "between two arrows"),
        ("New York,Rome\nSan Remo\n", 2, "ambiguous"),
        ("a,b\n\"c,d\n", 2, "closing quote"),
        ("a b\n-> c", 2, "lacks a vertex"),
        ("from,to\ntop,#1\n#1,end", 3, "could be a remark"),
        ("a,b\nRoom #1,Room #2", 2, "could be a remark"),
        ("4\n2\n0 1\n1 2", 1, "the first two lines"),
        ("3\n1 2\n2 3\n3\n1 2\n1 3", 4, "a second graph"),
        ("3 2\n1 2\n2 3\n4 3\n1 2\n1 3\n3 4", 4, "a second graph"),
        ("from,to\n1,2\nfrom,to\n1,3", 3, "repeats the header"),
        ("3 3\n2 2 3\n1 3\n1 1", 3, "counted-adjlist"),
        ("1-2\n2-3\n", 1, "no edges"),
    ] {
        let error = read_as(text, FirstLine::Auto, true).expect_err(text);
        assert_eq!(error.span().unwrap().line, Some(line), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn one_number_written_in_two_ways_is_refused() {
    let error = read_as("1,2.0\n2,3.0\n3,", FirstLine::Auto, true).unwrap_err();
    assert!(error.message().contains("both `2` and `2.0`"), "{error}");
}

#[test]
fn position_words_read_back() {
    let file = "\"New York\",New\nYork,\"a,b\"\n+,50%\n\"#1\",x~y\n";
    let notation = crate::Notation::new().with_file("g", file);
    let words = |words: &str| notation.position(["graph:g", words]).unwrap().words().join(" ");
    assert_eq!(words("New%20York New York a,b"), "New%20York New York a,b");
    assert_eq!(words("New York York,New"), "New%20York York New");
    assert_eq!(words("%2B 50% #1 x~y"), "%2B 50%25 %231 x%7Ey");
    assert_eq!(words("%2B 50%25 %231 x%7Ey"), "%2B 50%25 %231 x%7Ey");
    let error = notation.position(["graph:g", "york"]).unwrap_err();
    assert_eq!(error.hint(), Some("did you mean `York`?"));
}

#[test]
fn names_from_an_old_spreadsheet_stay_apart() {
    let notation = crate::Notation::new().with_file("g", b"p\xe8re,p\xe9re");
    assert_eq!(notation.position(["graph:g", "père pére"]).unwrap().words(), ["père", "pére"]);
}

#[test]
fn files_are_refused_unless_allowed() {
    let error = "graph:Cargo.toml a".parse::<crate::Position>().unwrap_err();
    assert!(error.message().contains("files cannot be read here"), "{error}");
    let error = crate::Notation::new().allow_files().game("graph:no such file").unwrap_err();
    assert_eq!(error.kind(), grundy_core::ErrorKind::Io);
}
