use std::fs;

use crate::run;

#[test]
fn each_kind_of_plot_is_written_in_both_formats() {
    let folder = tempfile::tempdir().unwrap();
    for (line, title) in [
        ("values officers --to 30000", "officers: values of heaps 0 to 30,000"),
        ("values wythoff --to 60", "wythoff: pairs of heaps 0 to 60"),
        ("values kayles --misere --to 60", "kayles: heaps 0 to 60"),
        ("values examples/up-or-down.game --to 19", "heaps 0 to 19"),
        ("period 0.156", "0.156: period 349, preperiod 3,479"),
        ("values 'n -> n-1 if 0 < n & 7' --to 9", "n -&gt; n-1 if 0 &lt; n &amp; 7"),
    ] {
        let [svg, png] = ["plot.svg", "plot.PNG"].map(|name| {
            let path = folder.path().join(name);
            assert_eq!(run(&format!("{line} --plot {path:?}")).ok(), run(line).ok());
            fs::read(path).unwrap()
        });
        assert!(String::from_utf8(svg).unwrap().contains(title), "{line}");
        assert!(png.starts_with(b"\x89PNG") && png.len() > 5000, "{line}");
    }
}

#[test]
fn a_plot_that_cannot_be_written_is_refused_before_the_work() {
    run("period officers --plot plot.pdf").fails(2, ".svg or .png");
    run("period officers --plot no/such/folder.svg").fails(1, "folder.svg");
    run("values graph:examples/roundabout.txt --plot x.svg").fails(2, "not graphs");
}
