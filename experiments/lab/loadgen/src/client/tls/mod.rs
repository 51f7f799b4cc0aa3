//! The TLS handshake, and why one failed.

mod verifier;

use std::io;
use std::sync::Arc;

use rustls::pki_types::ServerName;
use rustls::{AlertDescription, ClientConfig, Error};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use crate::spec::{Protocol, Tls};
use verifier::Verifier;

const NO_HTTP2: &str = "the server does not offer HTTP/2 over TLS: it may speak HTTP/1.1";

pub struct Handshaker {
    connector: TlsConnector,
    name: ServerName<'static>,
    needs_http2: bool,
}

impl Handshaker {
    pub fn new(tls: &Tls, protocol: Protocol) -> Result<Self, String> {
        // ring lacks post-quantum key exchange. aws-lc has it, and would add minutes to every first build.
        #[expect(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = Verifier::new(tls, provider.clone())?;
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        let needs_http2 = protocol != Protocol::Http1;
        config.alpn_protocols = vec![if needs_http2 { "h2" } else { "http/1.1" }.into()];
        Ok(Self {
            connector: Arc::new(config).into(),
            name: ServerName::try_from(tls.server_name.clone())
                .map_err(|_| format!("{:?} is not a server's name", tls.server_name))?,
            needs_http2,
        })
    }

    pub async fn shake(&self, stream: TcpStream) -> Result<TlsStream<TcpStream>, String> {
        let connect = self.connector.connect(self.name.clone(), stream);
        let stream = connect.await.map_err(|error| self.explain(&error))?;
        if self.needs_http2 && stream.get_ref().1.alpn_protocol() != Some(b"h2") {
            return Err(NO_HTTP2.into());
        }
        Ok(stream)
    }

    fn explain(&self, error: &io::Error) -> String {
        match error.get_ref().and_then(|cause| cause.downcast_ref()) {
            // The verifier's own words.
            Some(Error::General(cause)) => cause.clone(),
            Some(Error::InvalidMessage(_)) => "the server does not speak TLS".into(),
            Some(Error::AlertReceived(AlertDescription::NoApplicationProtocol)) => {
                let only_http2 = "the server refuses HTTP/1.1 over TLS: it may speak HTTP/2";
                if self.needs_http2 {
                    NO_HTTP2
                } else {
                    only_http2
                }
                .into()
            }
            _ => format!("the TLS handshake failed: {error}"),
        }
    }
}
