//! The TLS handshake, and why one failed.

mod no_certificate;
mod verifier;

use std::io;
use std::sync::Arc;

use rustls::client::Resumption;
use rustls::pki_types::ServerName;
use rustls::{AlertDescription, ClientConfig, Error, PeerIncompatible};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::mismatch::WANTS_CERTIFICATE;
use crate::spec::{Protocol, Tls};
use no_certificate::NoCertificate;
use verifier::Verifier;

const NO_HTTP2: &str = "the server does not offer HTTP/2 over TLS: it may speak HTTP/1.1";
const ONLY_HTTP2: &str = "the server refuses HTTP/1.1 over TLS: it may speak HTTP/2";
const OLD_VERSION: &str = "the server speaks neither TLS 1.2 nor TLS 1.3";
const NOTHING_SHARED: &str = "the server accepts none of the ciphers and key types on offer: \
    it may have only CBC ciphers, or a key on P-521";

pub struct Handshaker {
    connector: TlsConnector,
    name: ServerName<'static>,
    needs_http2: bool,
    certificate: Arc<NoCertificate>,
}

impl Handshaker {
    pub fn new(tls: &Tls, protocol: Protocol) -> Result<Self, String> {
        // ring lacks post-quantum key exchange. aws-lc has it, and would add minutes to every first build.
        #[expect(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = Verifier::new(tls, provider.clone())?;
        let certificate = Arc::new(NoCertificate::default());
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_client_cert_resolver(certificate.clone());
        // Each connection stands for a client of its own, which has no session to resume.
        config.resumption = Resumption::disabled();
        let needs_http2 = protocol != Protocol::Http1;
        config.alpn_protocols = vec![if needs_http2 { "h2" } else { "http/1.1" }.into()];
        Ok(Self {
            connector: Arc::new(config).into(),
            name: ServerName::try_from(tls.server_name.clone())
                .map_err(|_| format!("{:?} is not a server's name", tls.server_name))?,
            needs_http2,
            certificate,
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

    /// The likely cause, should the server hang up without a word.
    pub fn unmet_demand(&self) -> Option<&'static str> {
        let was_asked = self.certificate.was_asked_for();
        was_asked.then_some(WANTS_CERTIFICATE)
    }

    fn explain(&self, error: &io::Error) -> String {
        use AlertDescription::*;
        use PeerIncompatible::*;
        match error.get_ref().and_then(|cause| cause.downcast_ref()) {
            // The verifier's own words.
            Some(Error::General(cause)) => cause.clone(),
            Some(Error::InvalidMessage(_)) => "the server does not speak TLS".into(),
            Some(Error::AlertReceived(NoApplicationProtocol)) if self.needs_http2 => {
                NO_HTTP2.into()
            }
            Some(Error::AlertReceived(NoApplicationProtocol)) => ONLY_HTTP2.into(),
            Some(Error::AlertReceived(_)) | None if self.certificate.was_asked_for() => {
                WANTS_CERTIFICATE.into()
            }
            Some(
                Error::AlertReceived(ProtocolVersion)
                | Error::PeerIncompatible(ServerDoesNotSupportTls12Or13),
            ) => OLD_VERSION.into(),
            Some(Error::AlertReceived(HandshakeFailure | InsufficientSecurity)) => {
                NOTHING_SHARED.into()
            }
            Some(Error::AlertReceived(UnrecognisedName)) => {
                format!("the server serves no host named {}", self.name.to_str())
            }
            _ => format!("the TLS handshake failed: {error}"),
        }
    }
}
