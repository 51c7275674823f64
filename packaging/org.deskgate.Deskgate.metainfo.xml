<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.deskgate.Deskgate</id>
  <name>deskgate</name>
  <summary>Decide what AI agents may do on this computer</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      With deskgate, AI agents use your desktop over MCP: its apps, processes, files and keys. An agent may look at
      the machine. It touches nothing until you allow it, on a card that the agent cannot answer.
    </p>
    <p>A panel shows what agents are doing and have done, stops them, and holds your rules.</p>
  </description>
  <launchable type="desktop-id">org.deskgate.Deskgate.desktop</launchable>
  <provides>
    <binary>deskgate</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
