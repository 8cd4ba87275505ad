use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::{command, root, run};

struct Server {
    child: Child,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Work that goes on until it is stopped.
const ENDLESS: &str = r#"{"game": "0.007", "position": ["10^100"]}"#;

fn read(mut stream: TcpStream) -> (u16, String) {
    let mut response = Vec::new();
    // A refusal may reset the connection once it has been sent.
    let _ = stream.read_to_end(&mut response);
    let response = String::from_utf8(response).unwrap();
    (response[9..12].parse().unwrap(), response)
}

impl Server {
    fn start(options: &str) -> Self {
        let mut child =
            command(&format!("serve --port 0 {options}")).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { child, address: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        let length = body.len();
        let request = format!(
            "{start} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn post(&self, route: &str, body: impl ToString) -> (u16, Value) {
        let (status, response) =
            read(self.send(&format!("POST /api/{route}"), "", &body.to_string()));
        (status, serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
    }
}

#[test]
fn the_api_gives_the_json_of_the_commands() {
    let server = Server::start("");
    assert!(server.address.starts_with("127.0.0.1:"));
    for (route, request, line) in [
        (
            "solve",
            json!({"game": "nim", "position": ["3", "4", "5"], "misere": false}),
            "nim 3 4 5",
        ),
        (
            "solve",
            json!({"game": "kayles", "position": [7, "+", "nim", "1e9"], "explain": true}),
            "kayles 7 + nim 1e9 --explain",
        ),
        (
            "solve",
            json!({"game": "nim", "position": "1 2 2", "players": 3, "misere": true}),
            "nim 1 2 2 --players 3 --misere",
        ),
        ("period", json!({"game": "0.137"}), "0.137"),
        ("values", json!({"game": "kayles", "from": 3, "to": "10^2"}), "kayles --from 3 --to 100"),
        ("values", json!({"game": "wythoff", "to": 5, "misere": true}), "wythoff --to 5 --misere"),
        (
            "losing",
            json!({"game": "wythoff", "to": 9, "where": "a < b"}),
            "wythoff --to 9 --where 'a < b'",
        ),
        (
            "losing",
            json!({"game": "nim", "heaps": 2, "to": "10^18", "sum": "a", "mod": 1000}),
            "nim --heaps 2 --to 10^18 --sum a --mod 1000",
        ),
        ("games", json!({}), ""),
    ] {
        assert_eq!(
            server.post(route, request),
            (200, run(&format!("{route} {line} --json")).json())
        );
    }
}

#[test]
fn a_formula_comes_with_its_text_code_and_certificate() {
    let request = json!({"game": "subtract:1,3,4", "emit": "python", "certificate": true});
    let (status, mut law) = Server::start("").post("formula", request);
    let mut take = |field| law.as_object_mut().unwrap().remove(field).unwrap();
    assert_eq!(take("code"), run("formula subtract:1,3,4 --emit python").ok());
    assert_eq!(take("certificate")["kind"], "law");
    assert!(take("text").as_str().unwrap().contains("n % 7 in [0, 2]"));
    assert_eq!((status, law), (200, run("formula subtract:1,3,4 --json").json()));
}

#[test]
fn the_examples_in_the_docs_are_what_the_api_answers() {
    let (server, page) =
        (Server::start(""), std::fs::read_to_string(root().join("docs/web.md")).unwrap());
    let lines: Vec<&str> = page.lines().collect();
    let examples: Vec<_> = lines
        .windows(2)
        .filter_map(|pair| Some((pair[0].strip_prefix("POST /api/")?, pair[1])))
        .collect();
    for (request, answer) in &examples {
        let (route, request) = request.split_once(' ').unwrap();
        let found = server.post(route, request).1;
        assert_eq!(found, serde_json::from_str::<Value>(answer).unwrap_or_default(), "{found}");
    }
    assert!(examples.len() > 3);
}

#[test]
fn bad_requests_get_a_4xx_with_the_message_and_the_span() {
    let server = Server::start("--time 200ms --memory 8M");
    let (status, body) = server.post("solve", json!({"game": "nim", "position": ["3", "x4"]}));
    assert_eq!(
        (status, &body["error"]["span"]["text"], &body["error"]["span"]["start"]),
        (400, &json!("nim 3 x4"), &json!(6))
    );
    let solve =
        |game: &str, position: &str| json!({"game": game, "position": position}).to_string();
    for (route, request, expected, words) in [
        ("solve", "{\"game\": nim}".to_owned(), 400, "malformed"),
        ("solve", "[]".to_owned(), 400, "JSON object"),
        ("solve", "{}".to_owned(), 400, "`game` is missing"),
        ("solve", json!({"game": "nim", "misre": true}).to_string(), 400, "unknown field `misre`"),
        (
            "solve",
            json!({"game": "nim", "position": [1], "moves": 1001}).to_string(),
            400,
            "at most 1000",
        ),
        ("solve", solve("graph:examples/roundabout.txt", "north"), 400, "files cannot be read"),
        (
            "solve",
            solve("nim", "1 + hackenbush:examples/house.txt left"),
            400,
            "files cannot be read",
        ),
        ("board", solve("examples/ruler.game", "3"), 400, "files cannot be read"),
        ("solve", solve("nim", &"9^99999 ".repeat(99)), 400, "powers"),
        ("solve", solve("nim", "10^99999"), 400, "too large"),
        ("solve", solve("nim", &"1 + nim ".repeat(9)), 400, "games in a sum"),
        ("solve", solve("nim", &"1".repeat(1 << 16)), 413, "65536 bytes"),
        ("solve", ENDLESS.to_owned(), 422, "time limit"),
        ("plot", json!({"game": "n -> n-1; n/3 if n > 0", "to": "10^9"}).to_string(), 422, ""),
        ("values", json!({"game": "nim", "to": "10^9"}).to_string(), 400, "at most 100000"),
        (
            "move",
            json!({"game": "nim", "position": [3], "move": "1:4"}).to_string(),
            400,
            "has only 3",
        ),
        (
            "move",
            json!({"game": "nim", "position": [3], "move": [4]}).to_string(),
            400,
            "no single move",
        ),
        ("reply", solve("nim", "0"), 400, "over"),
        ("nothing", "{}".to_owned(), 404, "no such route"),
    ] {
        let (status, body) = server.post(route, &request);
        let message = body["error"]["message"].as_str().unwrap_or_default();
        assert!(
            status == expected && message.contains(words),
            "{route} {:.80}: {status} {body}",
            request
        );
    }
    assert_eq!(read(server.send("GET /api/solve", "", "")).0, 405);
    assert_eq!(read(server.send("GET /../Cargo.toml", "", "")).0, 404);
}

#[test]
fn other_hosts_and_origins_are_kept_out() {
    let server = Server::start("--allow-origin http://localhost:3000/ --allow-host nim.test");
    let own = format!("Origin: http://{}\r\n", server.address);
    for (headers, status) in [
        ("Host: localhost:1\r\n", 200),
        ("Host: [::1]\r\n", 200),
        ("Host: NIM.test\r\n", 200),
        (&own, 200),
        ("Host: other.test\r\n", 403),
        ("Host: localhost.other.test\r\n", 403),
        ("Host: other.test\r\nOrigin: http://other.test\r\n", 403),
        ("Origin: http://other.test\r\n", 403),
        ("Origin: http://localhost:3001\r\n", 403),
        ("Origin: null\r\n", 403),
    ] {
        for start in ["GET /", "POST /api/games"] {
            let (found, response) = read(server.send(start, headers, ""));
            assert!(found == status && !response.contains("access-control"), "{headers}");
        }
    }
    let (status, response) =
        read(server.send("OPTIONS /api/solve", "Origin: http://localhost:3000\r\n", ""));
    assert!(
        status == 204 && response.contains("access-control-allow-origin: http://localhost:3000")
    );
}

#[test]
fn heavy_requests_leave_room_for_light_ones_and_stop_when_the_client_leaves() {
    let server = Server::start("--time 1h");
    let start = || server.send("POST /api/solve", "", ENDLESS);
    // Of five heavy requests, one finds no place. Whichever it is, the other four go on.
    let fill = || {
        let mut streams: Vec<_> = (0..5).map(|_| start()).collect();
        streams
            .iter()
            .for_each(|stream| stream.set_read_timeout(Some(Duration::from_millis(20))).unwrap());
        let refused = (0..5).cycle().find(|&at| streams[at].peek(&mut [0]).is_ok()).unwrap();
        streams[refused].set_read_timeout(None).unwrap();
        assert_eq!(read(streams.remove(refused)).0, 429);
        streams
    };
    let running = fill();
    assert_eq!(server.post("solve", json!({"game": "nim", "position": [1]})).0, 200);
    assert_eq!(server.post("period", json!({"game": "0.007"})).0, 429);
    drop(running);
    // Were those still at work, every one of these would be refused.
    let has_place = || {
        let stream = start();
        stream.set_read_timeout(Some(Duration::from_secs(2))).unwrap();
        stream.peek(&mut [0]).is_err()
    };
    assert!((0..20).any(|_| has_place()));
}

#[test]
fn every_file_of_the_page_is_served() {
    let server = Server::start("");
    for entry in std::fs::read_dir(root().join("crates/grundy-cli/web")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if [".js", ".css", ".svg", ".html"].iter().any(|end| name.ends_with(end))
            && !name.contains("config")
        {
            let (status, response) = read(server.send(&format!("GET /{name}"), "", ""));
            assert!(status == 200 && response.contains("content-security-policy"), "{name}");
        }
    }
    run(&format!("serve --port {}", server.address.split(':').nth(1).unwrap())).fails(1, "--port");
}

#[test]
#[ignore = "slow"]
fn slow_and_idle_clients_are_cut_off() {
    let server = Server::start("");
    let clients = ["", "POST /api/solve HTTP/1.1\r\nHo"].map(|start| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        stream
    });
    assert_eq!(server.post("solve", r#"{"game": "nim", "position": [1]}"#).0, 200);
    for mut client in clients {
        client.read_to_end(&mut Vec::new()).unwrap();
    }
}
