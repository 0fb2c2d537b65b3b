//! TLS to a lobby that is behind a proxy. Game traffic needs none: the link is encrypted.

use std::error::Error;
use std::net::TcpStream;
use std::sync::{Arc, LazyLock};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::websocket::Pipe;
use crate::carrier::BACKLOG_BYTES;

/// The authorities in the file that `SSL_CERT_FILE` names, which stand in for Mozilla's.
static OWN_ROOTS: LazyLock<Option<Vec<CertificateDer>>> = LazyLock::new(|| {
    let certificates = CertificateDer::pem_file_iter(std::env::var_os("SSL_CERT_FILE")?);
    let certificates =
        certificates.inspect_err(|error| tracing::warn!(%error, "cannot read SSL_CERT_FILE"));
    Some(certificates.into_iter().flatten().flatten().collect())
});

pub(super) fn for_calls() -> TlsConfig {
    let own = |roots: &Vec<CertificateDer>| {
        roots.iter().map(|root| Certificate::from_der(root).to_owned()).into()
    };
    TlsConfig::builder().root_certs(OWN_ROOTS.as_ref().map_or(RootCerts::WebPki, own)).build()
}

/// The handshake comes with the first read or write.
pub(super) fn wrap(
    stream: TcpStream,
    host: &str,
) -> Result<StreamOwned<ClientConnection, TcpStream>, Box<dyn Error>> {
    let mut roots = RootCertStore::empty();
    match &*OWN_ROOTS {
        Some(own) => _ = roots.add_parsable_certificates(own.iter().cloned()),
        None => roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned()),
    }
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let config = config.with_root_certificates(roots).with_no_client_auth();
    let name = ServerName::try_from(host.trim_matches(['[', ']']).to_owned())?;
    let mut connection = ClientConnection::new(config.into(), name)?;
    connection.set_buffer_limit(Some(BACKLOG_BYTES));
    Ok(StreamOwned::new(connection, stream))
}

impl Pipe for StreamOwned<ClientConnection, TcpStream> {
    fn tcp(&self) -> &TcpStream {
        &self.sock
    }
}
