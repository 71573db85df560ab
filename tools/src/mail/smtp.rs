//! Hands a mail to the SMTP server, once. Nothing here tries again.

use ember_protocol::{Error, Result};
use lettre::address::Envelope;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use tokio::time::timeout;

use super::account::{self, Security, Server, TIMEOUT};
use crate::Context;

/// A connection that is encrypted and signed in.
pub(super) struct Outbox(AsyncSmtpConnection);

/// Why a mail is not known to have gone.
pub(super) enum Unsent {
    /// The server said no.
    Refused(String),
    /// The connection broke, perhaps after the server had taken the mail.
    Unknown,
}

impl Outbox {
    pub async fn open(server: &Server, cx: &Context) -> Result<Self> {
        // The computer's name would end up in the mail's headers.
        let hello = ClientId::Ipv4(std::net::Ipv4Addr::LOCALHOST);
        let stream = Box::new(server.connect(cx).await.map_err(|error| suggest_starttls(server, error))?);
        let mut connection = server.within(AsyncSmtpConnection::connect_with_transport(stream, &hello)).await?;
        if server.security == Security::StartTls {
            if !connection.can_starttls() {
                return Err(server.unencrypted());
            }
            let tls = TlsParameters::new(server.host.clone())
                .map_err(|error| Error::failed(format!("TLS failed: {error}.")))?;
            server.within(connection.starttls(tls, &hello)).await?;
        }
        let mechanisms = [Mechanism::Plain, Mechanism::Login];
        let password = account::password(cx);
        // A relay on this computer may offer sign-in without needing it.
        let is_optional = server.security == Security::Plain && password.is_err();
        if connection.server_info().get_auth_mechanism(&mechanisms).is_some() && !is_optional {
            let credentials = Credentials::new(server.user.clone(), password?);
            let signed_in = async { Ok::<_, Error>(connection.auth(&mechanisms, &credentials).await) };
            server.within(signed_in).await?.map_err(|error| {
                if error.is_permanent() { server.refused_sign_in() } else { server.failure(&error.to_string()) }
            })?;
        }
        Ok(Self(connection))
    }

    pub async fn send(mut self, envelope: &Envelope, mail: &[u8]) -> Result<(), Unsent> {
        // A large attachment on a slow line takes minutes.
        match timeout(TIMEOUT * 10, self.0.send(envelope, mail)).await {
            Ok(Ok(_)) => {
                self.close().await;
                Ok(())
            }
            Ok(Err(error)) if error.status().is_some() || error.is_client() => Err(Unsent::Refused(error.to_string())),
            _ => Err(Unsent::Unknown),
        }
    }

    pub async fn close(mut self) {
        // The mail has gone or not, whatever the goodbye does.
        let _ = timeout(TIMEOUT / 10, self.0.quit()).await;
    }
}

/// Some providers have no port that is encrypted from the first byte, and their pages still call it SSL.
fn suggest_starttls(server: &Server, error: Error) -> Error {
    if server.security != Security::Tls || error.message.contains("certificate") {
        return error;
    }
    let advice = format!("If it uses STARTTLS on port 587, as iCloud does, write it as smtp://{}.", server.host);
    Error { message: format!("{error} {advice}"), ..error }
}
