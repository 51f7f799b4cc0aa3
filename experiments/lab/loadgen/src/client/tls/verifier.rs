//! Verifies a server's certificate as rustls does, and says in plain words what is wrong with it.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::spec::Tls;

#[derive(Debug)]
pub struct Verifier {
    /// `None` accepts any certificate.
    usual: Option<Arc<WebPkiServerVerifier>>,
    given: Vec<CertificateDer<'static>>,
    provider: Arc<CryptoProvider>,
}

impl Verifier {
    pub fn new(tls: &Tls, provider: Arc<CryptoProvider>) -> Result<Self, String> {
        let pem = tls.ca_pem.as_deref().unwrap_or_default();
        let given: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes())
            .collect::<Result<_, _>>()
            .map_err(|error| format!("ca_pem is damaged: {error}"))?;
        let usual = (!tls.insecure).then(|| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(match tls.ca_pem {
                Some(_) => given.clone(),
                None => rustls_native_certs::load_native_certs().certs,
            });
            WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone())
                .build()
                .map_err(|_| "there is no certificate to trust".to_string())
        });
        Ok(Self {
            usual: usual.transpose()?,
            given,
            provider,
        })
    }
}

fn webpki_cause(fault: &CertificateError) -> Option<&webpki::Error> {
    match fault {
        CertificateError::Other(cause) => cause.0.downcast_ref(),
        _ => None,
    }
}

/// Whether all that is wrong is who vouches for it. rustls finds that after it has checked the dates.
/// It also refuses an authority as a server, which is how `openssl req -x509` marks a certificate.
fn lacks_only_trust(fault: &CertificateError) -> bool {
    matches!(fault, CertificateError::UnknownIssuer)
        || matches!(webpki_cause(fault), Some(webpki::Error::CaUsedAsEndEntity))
}

fn explain(
    error: Error,
    certificate: &CertificateDer,
    chain: &[CertificateDer],
    name: &ServerName,
) -> Error {
    use CertificateError::*;
    let Error::InvalidCertificate(fault) = error else {
        return error;
    };
    let is_self_signed = webpki::EndEntityCert::try_from(certificate)
        .is_ok_and(|parsed| parsed.issuer() == parsed.subject());
    let is_version_1 = matches!(
        webpki_cause(&fault),
        Some(webpki::Error::UnsupportedCertVersion)
    );
    let what = match fault {
        Expired | ExpiredContext { .. } => "has expired".into(),
        NotValidYet | NotValidYetContext { .. } => "is not valid yet".into(),
        NotValidForNameContext { presented, .. } if presented.is_empty() => {
            "has no subjectAltName, and a common name does not count".into()
        }
        NotValidForName | NotValidForNameContext { .. } => {
            format!("is for another host than {}", name.to_str())
        }
        _ if is_version_1 => "is of X.509 version 1, which has no subjectAltName".into(),
        _ if is_self_signed => "is self-signed".into(),
        UnknownIssuer if chain.is_empty() => {
            "came without its intermediate, or is from an authority that is not trusted".into()
        }
        UnknownIssuer => "is from an authority that is not trusted".into(),
        UnsupportedSignatureAlgorithmContext { .. }
        | UnsupportedSignatureAlgorithmForPublicKeyContext { .. } => {
            "has a signature that cannot be verified, such as one by SHA-1 or P-521".into()
        }
        other => format!("is not valid ({other})"),
    };
    Error::General(format!("the server's certificate {what}"))
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(usual) = &self.usual else {
            return Ok(ServerCertVerified::assertion());
        };
        match usual.verify_server_cert(certificate, chain, name, ocsp, now) {
            // One that the user named is good enough.
            Err(Error::InvalidCertificate(fault))
                if self.given.contains(certificate) && lacks_only_trust(&fault) =>
            {
                verify_server_name(&ParsedCertificate::try_from(certificate)?, name)
                    .map(|()| ServerCertVerified::assertion())
            }
            outcome => outcome,
        }
        .map_err(|error| explain(error, certificate, chain, name))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if self.usual.is_none() {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &self.provider.signature_verification_algorithms;
        verify_tls12_signature(message, certificate, signed, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if self.usual.is_none() {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &self.provider.signature_verification_algorithms;
        verify_tls13_signature(message, certificate, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        let algorithms = &self.provider.signature_verification_algorithms;
        let mut schemes = algorithms.supported_schemes();
        // ring cannot verify these, which matters only where something is verified.
        if self.usual.is_none() {
            schemes.extend([
                SignatureScheme::ECDSA_NISTP521_SHA512,
                SignatureScheme::ED448,
            ]);
        }
        schemes
    }
}
