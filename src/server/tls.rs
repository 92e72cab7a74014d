//! Serving https with a certificate that is got and renewed by ACME, with the TLS-ALPN-01 challenge.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use futures::StreamExt;
use rustls_acme::caches::DirCache;
use rustls_acme::{AcmeConfig, EventError, EventOk, is_tls_alpn_challenge};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::server::TlsStream;

/// The authority that is used unless the operator names another.
pub const LETS_ENCRYPT: &str = rustls_acme::acme::LETS_ENCRYPT_PRODUCTION_DIRECTORY;

/// Where a server's certificate comes from.
pub struct Certificate {
    /// The name that it is for.
    pub domain: String,
    /// The address of the authority's ACME directory.
    pub authority: String,
    /// Where the authority may write to the operator.
    pub email: Option<String>,
    /// Where it is kept, with its key and the account's.
    pub folder: PathBuf,
    /// Takes a line for the operator whenever one is got, or cannot be.
    pub tell: fn(&str),
}

#[derive(Clone)]
pub(super) struct Acceptor {
    challenge: Arc<ServerConfig>,
    ordinary: Arc<ServerConfig>,
}

impl Certificate {
    /// Makes the folder, for its owner alone. Without one, every restart would ask for a new
    /// certificate, and an authority allows only a few each week.
    pub(super) fn prepare_folder(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        tempfile::tempfile_in(&self.folder).map(drop)
    }

    /// Starts a task that keeps the certificate fresh.
    pub(super) fn keep_fresh(self) -> Acceptor {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        #[allow(
            deprecated,
            reason = "WebRTC uses ring too, and the other provider needs more build tools"
        )]
        let client = ClientConfig::builder_with_provider(ring::default_provider().into());
        let client = (client.with_safe_default_protocol_versions()).expect("ring has them");
        let client = Arc::new(client.with_root_certificates(roots).with_no_client_auth());
        let mut acme = AcmeConfig::new_with_client_config([&self.domain], client)
            .directory(&self.authority)
            .contact(self.email.iter().map(|email| format!("mailto:{email}")))
            .cache(DirCache::new(self.folder))
            .state();
        let acceptor = Acceptor {
            challenge: acme.challenge_rustls_config(),
            ordinary: acme.default_rustls_config(),
        };
        let (domain, tell) = (self.domain, self.tell);
        tokio::spawn(async move {
            while let Some(event) = acme.next().await {
                match event {
                    Ok(EventOk::DeployedNewCert) => {
                        tell(&format!("Got a certificate for {domain}."))
                    }
                    Ok(_) => {}
                    Err(EventError::Order(error)) => tell(&format!(
                        "Cannot get a certificate for {domain} yet. Its DNS must name this \
                         machine, and TCP port 443 must be open. The cause: {error}"
                    )),
                    Err(error) => tell(&format!("Cannot use the certificate's folder: {error}")),
                }
            }
        });
        acceptor
    }
}

impl Acceptor {
    /// Returns `None` if the handshake fails, or was only the authority's challenge.
    pub async fn accept(&self, stream: TcpStream) -> Option<TlsStream<TcpStream>> {
        let handshake = LazyConfigAcceptor::new(Default::default(), stream)
            .await
            .ok()?;
        if is_tls_alpn_challenge(&handshake.client_hello()) {
            let mut stream = handshake.into_stream(self.challenge.clone()).await.ok()?;
            _ = stream.shutdown().await;
            return None;
        }
        handshake.into_stream(self.ordinary.clone()).await.ok()
    }
}
