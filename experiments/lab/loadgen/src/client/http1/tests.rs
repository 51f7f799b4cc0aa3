use std::net::TcpListener;
use std::rc::Rc;

use serde_json::json;

use super::*;
use crate::client::socket::Endpoint;
use crate::client::template::Origin;
use crate::client::values::Values;
use crate::spec::Protocol;

/// The race at the end of a server's idle time, which a whole generator loses too seldom to test.
#[tokio::test]
async fn a_post_written_after_the_server_closed_may_be_sent_again() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let endpoint = Endpoint::resolve(&address, None, true, Rc::default()).unwrap();
    let mut socket = endpoint.connect().await.ok();
    drop(listener.accept().unwrap());

    let request = serde_json::from_value(json!({"method": "POST", "path": "/"})).unwrap();
    let template = Template::new(
        &request,
        &Values::default().draw(),
        Protocol::Http1,
        &Origin::new(&address, false),
    )
    .unwrap();
    let outcome = exchange(&mut socket, &template).await;
    assert!(endpoint.traffic.bytes.get() > 0);
    assert!(matches!(outcome, Err(Setback::Stale(_))));
}
