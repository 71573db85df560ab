//! Folders, the web, mail, the shared calendar and MCP servers.

use std::sync::Arc;

use ember_protocol::{
    AddMcpServers, Approval, Connection, DeleteDraft, Draft, Error, GetIndexProgress, IndexProgress, ListDrafts,
    ListMcpTools, McpTool, RemoveMcpServer, Result, SetMcpEffect, TestConnection, Topic,
};
use ember_tools::documents;
use ember_tools::mcp::PastedServer;
use ember_tools::{caldav, mail, web};

use super::{Table, settings};
use crate::blocking;
use crate::core::Core;

pub(super) fn register(table: &mut Table) {
    table.add(test);
    table.add(index_progress);
    table.add(add_servers);
    table.add(remove_server);
    table.add(list_tools);
    table.add(set_effect);
    table.add(list_drafts);
    table.add(delete_draft);
}

async fn test(core: Arc<Core>, command: TestConnection) -> Result<String> {
    let cx = core.tool_context(None);
    match command.connection {
        Connection::Web => web::test(&cx).await,
        Connection::Mail => mail::test(&cx).await,
        Connection::Caldav => caldav::test(&cx).await.inspect(|_| core.changed(Topic::Today)),
        Connection::Folder { path } => {
            core.try_fetch_finder().await;
            let described = blocking(move || documents::index::describe(&cx.state, &*cx.finder, &path)).await;
            described.inspect(|_| core.changed(Topic::Index))
        }
        Connection::Mcp { server } => Ok(match core.tools.mcp.list(&server).await?.len() {
            1 => format!("{server} answered, and offers 1 tool."),
            count => format!("{server} answered, and offers {count} tools."),
        }),
    }
}

async fn index_progress(core: Arc<Core>, _: GetIndexProgress) -> Result<IndexProgress> {
    blocking(move || core.state.store.index_progress()).await
}

async fn add_servers(core: Arc<Core>, command: AddMcpServers) -> Result<Vec<String>> {
    let servers = PastedServer::parse_all(&command.json)?;
    let detail = servers.iter().map(PastedServer::describe).collect::<Vec<_>>().join("\n\n");
    let title = if servers.len() == 1 { "Add this MCP server?" } else { "Add these MCP servers?" };
    core.confirm(Approval { title: title.into(), detail, button: "Add".into() }).await?;
    let mcp = core.tools.mcp.clone();
    let added =
        blocking(move || servers.into_iter().map(|server| mcp.add(&server).map(|()| server.name)).collect()).await;
    core.changed(Topic::Settings);
    added
}

async fn remove_server(core: Arc<Core>, command: RemoveMcpServer) -> Result<()> {
    let mcp = core.tools.mcp.clone();
    blocking(move || mcp.remove(&command.server)).await?;
    core.changed(Topic::Settings);
    Ok(())
}

async fn list_tools(core: Arc<Core>, command: ListMcpTools) -> Result<Vec<McpTool>> {
    core.tools.mcp.list(&command.server).await
}

async fn set_effect(core: Arc<Core>, SetMcpEffect { server, tool, effect }: SetMcpEffect) -> Result<()> {
    if !core.tools.mcp.list(&server).await?.iter().any(|offered| offered.name == tool) {
        return Err(Error::not_found(format!("The MCP server {server} has no tool named {tool}.")));
    }
    let change = core.state.settings.change_at(&["mcp", &server, "effects", &tool], serde_json::json!(effect))?;
    settings::save(&core, &change).await
}

async fn list_drafts(core: Arc<Core>, _: ListDrafts) -> Result<Vec<Draft>> {
    mail::drafts(&core.state)
}

async fn delete_draft(core: Arc<Core>, DeleteDraft { draft }: DeleteDraft) -> Result<()> {
    if !core.state.store.delete_draft(&draft)? {
        return Err(Error::not_found(format!("There is no draft {draft}.")));
    }
    core.changed(Topic::Today);
    Ok(())
}
