use super::*;

/// Feeds the text in pieces of every size, and returns (complete, keeps alive, right).
fn read(method: Method, text: &str, body: &str) -> Result<(bool, bool, bool), String> {
    let expectation = Expectation {
        body: Some(body.into()),
        ..Expectation::default()
    };
    let in_pieces = |size| {
        let mut reply = Reply::new(&expectation, &method);
        text.as_bytes()
            .chunks(size)
            .try_for_each(|piece| reply.feed(piece))?;
        Ok((
            reply.is_complete(),
            reply.keeps_alive(),
            reply.verdict().is_ok(),
        ))
    };
    let whole = in_pieces(text.len());
    for size in 1..text.len() {
        assert_eq!(in_pieces(size), whole, "{text:?} in pieces of {size}");
    }
    whole
}

#[test]
fn every_framing_yields_the_body() {
    for text in [
        "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok",
        "HTTP/1.1 200 \r\ncontent-length:  2 \r\n\r\nok",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: Chunked\r\n\r\n1;a=b\r\no\r\n1\r\nk\r\n0\r\n\r\n",
        "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nsum: 1\r\n\r\n",
        "HTTP/1.1 200 OK\r\nX-Long: one,\r\n\ttwo\r\nContent-Length:\r\n 2\r\n\r\nok",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding:\r\n chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n",
        "HTTP/1.1  200  OK\r\nContent-Length : 2\r\n\r\nok",
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok",
        "HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\ncontent-length: 2\r\n\r\nok",
    ] {
        assert_eq!(
            read(Method::GET, text, "ok"),
            Ok((true, true, true)),
            "{text:?}"
        );
    }
}

#[test]
fn some_replies_have_no_body() {
    let head = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n";
    assert_eq!(read(Method::HEAD, head, ""), Ok((true, true, true)));
    assert_eq!(
        read(Method::GET, "HTTP/1.1 204 No Content\r\n\r\n", ""),
        Ok((true, true, true))
    );
}

#[test]
fn some_replies_end_the_connection() {
    for text in [
        "HTTP/1.1 200 OK\r\nConnection: x, close\r\ncontent-length: 2\r\n\r\nok",
        "HTTP/1.0 200 OK\r\ncontent-length: 2\r\n\r\nok",
        "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok and more",
    ] {
        assert_eq!(
            read(Method::GET, text, "ok"),
            Ok((true, false, true)),
            "{text:?}"
        );
    }
    assert_eq!(
        read(Method::GET, "HTTP/1.1 200 OK\r\n\r\nok", "ok"),
        Ok((false, false, true))
    );
}

#[test]
fn malformed_replies_are_refused() {
    for text in [
        "hello\r\n",
        "HTTP/1.1 200 OK\r\ncontent-length: two\r\n\r\nok",
        "HTTP/1.1 200 OK\r\ncontent-length: 2\r\ncontent-length: 3\r\n\r\nok",
        "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\nok\r\n",
        "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\nz\r\n",
    ] {
        assert!(read(Method::GET, text, "ok").is_err(), "{text:?}");
    }
}

#[test]
fn an_endless_head_is_refused() {
    let expectation = Expectation::default();
    let mut reply = Reply::new(&expectation, &Method::GET);
    reply.feed(b"HTTP/1.1 200 OK\r\nx: ").unwrap();
    assert!(reply.feed(&vec![b'a'; MAX_HEAD_BYTES]).is_err());
}
