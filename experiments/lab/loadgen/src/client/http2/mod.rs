//! HTTP/2, over connections that many requests share and that are reopened when they end.
//! It uses hyper's `h2` directly: hyper's client would add a channel and a task to each request.

mod channel;
mod connection;
mod stream;
mod wire;

use std::rc::Rc;
use std::time::Duration;

use h2::Reason;

use super::Failure;
use super::template::Template;
pub use channel::Channel;
use stream::Setback;

const LONGEST_BACK_OFF: Duration = Duration::from_millis(100);

/// Sends the request until the server takes it. The caller's timeout ends the attempts.
pub async fn exchange(channel: &Rc<Channel>, template: &Template) -> Result<(), Failure> {
    let ticket = channel.ticket();
    let mut was_sent = false;
    let mut refusals = 0;
    loop {
        let slot = channel.slot(ticket).await?;
        match stream::exchange(slot, template).await {
            Ok(()) => return Ok(()),
            Err(Setback::Unsent) => {}
            Err(Setback::Unprocessed(error)) => {
                channel.note_refusal(&error);
                if !std::mem::replace(&mut was_sent, true) {
                    channel.note_resent();
                }
                // After a GOAWAY it is the next connection that backs off, for all requests at once.
                if error.is_reset() {
                    refusals += 1;
                    Box::pin(back_off(refusals)).await;
                }
            }
            Err(Setback::Final(failure)) => return Err(failure),
        }
    }
}

/// One refusal is routine, and costs no wait. From the second on, the wait doubles from 1 ms.
async fn back_off(refusals: u32) {
    if let Some(doublings) = refusals.checked_sub(2) {
        let wait = Duration::from_millis(2_u64.saturating_pow(doublings));
        tokio::time::sleep(wait.min(LONGEST_BACK_OFF)).await;
    }
}

/// Whether the server promises that it has not acted on the request (RFC 9113, section 8.7).
/// `h2` hands a GOAWAY only to the streams past the last one that it names, whatever its code.
fn is_unprocessed(error: &h2::Error) -> bool {
    error.is_remote()
        && match error.reason() {
            // No later attempt can succeed.
            Some(Reason::HTTP_1_1_REQUIRED) => false,
            Some(Reason::REFUSED_STREAM) => true,
            _ => error.is_go_away(),
        }
}

/// Leaves out a GOAWAY's debug data, which may be long and may repeat the request.
fn describe(error: &h2::Error) -> String {
    let Some(reason) = error.reason() else {
        return match error.get_io() {
            Some(cause) if cause.kind() != wire::WRONG_PROTOCOL => {
                format!("the connection was lost before a whole reply: {cause}")
            }
            _ => error.to_string(),
        };
    };
    match (error.is_remote(), error.is_go_away()) {
        (true, true) => format!("the server sent GOAWAY with {reason:?}"),
        (true, false) => format!("the server reset the stream with {reason:?}"),
        (false, _) => format!("malformed HTTP/2 reply: {reason}"),
    }
}

fn broken(error: &h2::Error) -> Failure {
    Failure::Broken(describe(error))
}
