//! `/mcp`: Ember's tools for other assistants. It keeps no sessions, so every request shows its token.

use std::sync::Arc;

use axum::http::request::Parts;
use ember_assistant::{Answer, Caller, Offer};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;

use crate::door::{MOST_JSON_BYTES, Visit};

const INSTRUCTIONS: &str = "These are the user's own things, as Ember keeps them. A time with no offset is on the user's clock. \
                            To change something, list or search first: each result has the ids that the other tools take.";

pub struct Tools;

pub fn service() -> StreamableHttpService<Tools, NeverSessionManager> {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MOST_JSON_BYTES);
    StreamableHttpService::new(|| Ok(Tools), Arc::default(), config)
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ember", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |Offer { name, description, parameters, writes }| {
            // Most models' servers allow no dot in a tool's name.
            Tool::new(name.replace('.', "_"), description, parameters.as_object().cloned().unwrap_or_default())
                .with_annotations(ToolAnnotations::new().read_only(!writes).open_world(false))
        };
        let offers = caller(&context)?.tools().await.map_err(|error| ErrorData::internal_error(error.message, None))?;
        Ok(ListToolsResult::with_all_items(offers.into_iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name.replace('_', ".");
        let calling = caller(&context)?.call(&name, request.arguments.unwrap_or_default());
        let result =
            match context.ct.run_until_cancelled(calling).await.unwrap_or(Err(ember_protocol::Error::stopped())) {
                Ok(Some(Answer { text, things })) => {
                    // Many clients show their model the text alone, so the ids go there too.
                    let listed = things.as_array().filter(|things| !things.is_empty()).map(|_| things.to_string());
                    let blocks = [text.clone()].into_iter().chain(listed).map(ContentBlock::text);
                    let mut result = CallToolResult::success(blocks.collect());
                    result.structured_content = Some(json!({ "text": text, "things": things }));
                    result
                }
                Ok(None) => return Err(ErrorData::invalid_params(format!("There is no tool {}.", request.name), None)),
                Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
            };
        Ok(result.into())
    }
}

fn caller(context: &RequestContext<RoleServer>) -> Result<&Caller, ErrorData> {
    let visit = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<Visit>());
    visit.map(|visit| &visit.caller).ok_or_else(|| ErrorData::internal_error("The request has no caller.", None))
}
