package dev.chela.openclaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.Json5;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Entries in other hosts' spellings, through import, set, add and the router's file. */
class ImportTest {
  @TempDir Path home;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      command:'x', disabledTools:['w']                   | command:'x', toolFilter:{exclude:['w']}
      command:'x', includeTools:['r'], excludeTools:['w']| command:'x', toolFilter:{include:['r'], exclude:['w']}
      command:'x', blocked_tools:['w'], toolFilter:{exclude:['v']} | command:'x', toolFilter:{exclude:['v','w']}
      command:'x', allowed_tools:[]                      | command:'x', toolFilter:{exclude:['*']}
      command:'x', blockedTools:[], disabled:false       | command:'x'
      command:'x', type:'local', tools:['*']             | command:'x'
      command:'x', tools:['r']                           | command:'x', toolFilter:{include:['r']}
      command:'x', disabled:true, enabled:true           | command:'x', enabled:false
      command:'x', autoApprove:['r'], alwaysAllow:[], trust:true, dev:{}, sandboxEnabled:false | command:'x'
      command:'x', description:'Mine', _comment:'old'    | command:'x', description:'Mine'
      command:'npx pkg --flag "a b"'                     | command:'npx', args:['pkg','--flag','a b']
      command:'npx\\u00a0pkg'                            | command:'npx', args:['pkg']
      command:'npx -y', args:['pkg']                     | command:'npx', args:['-y','pkg']
      command:'/opt/My App/run', args:['a']              | command:'/opt/My App/run', args:['a']
      executable:['npx','pkg']                           | command:'npx', args:['pkg']
      command:'x', env:{A:null, B:'$KEY', C:'pa$SWORD'}  | command:'x', env:{B:'${KEY}', C:'pa$SWORD'}
      command:'x', transportType:'stdio', timeout:60     | command:'x', requestTimeoutMs:60000
      command:'x', timeout:30000                         | command:'x', requestTimeoutMs:30000
      httpUrl:'http://h/sse'                             | url:'http://h/sse', transport:'streamable-http'
      server_url:'http://h', transportType:'sse'         | url:'http://h', transport:'sse'
      type:'sse', url:'http://h', command:'x', args:[]   | url:'http://h', transport:'sse'
      url:'http://h/sse', bearerToken:'t', headers:{authorization:'old'} | url:'http://h/sse', transport:'sse', headers:{Authorization:'Bearer t'}
      url:'http://h/sse', bearer_token_env:'KEY'         | url:'http://h/sse', transport:'sse', headers:{Authorization:'Bearer ${KEY}'}
      url:'http://h/sse', auth:'OAuth', oauth_scope:'r'  | url:'http://h/sse', transport:'sse', auth:'oauth', oauth:{scope:'r'}
      url:'http://h/sse', auth:{CLIENT_ID:'i', scopes:['r','s']} | url:'http://h/sse', transport:'sse', auth:'oauth', oauth:{scope:'r s'}, chela:{clientId:'i'}
      url:'http://h/sse', oauth:{callbackPort:81}        | url:'http://h/sse', transport:'sse', auth:'oauth', oauth:{redirectUrl:'http://localhost:81/callback'}
      url:'http://h/sse', oauth:{enabled:false, scopes:['r']} | url:'http://h/sse', transport:'sse'
      """)
  void anEntryIsConverted(String given, String expected) throws IOException {
    assertThat(run(0, "mcp", "import", write("servers.json", "{mcpServers:{a:{" + given + "}}}")))
        .contains("Imported 1 of 1");
    assertThat(saved("a").written()).isEqualTo(Json5.parse("{" + expected + "}", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      command:'x', sandboxEnabled:true                   | sandboxEnabled would restrict nothing
      command:'x', somethingNew:1, envFile:'.env'        | nothing like somethingNew, envFile
      command:'x', disabledTools:'w'                     | disabledTools would restrict nothing
      command:'x', allowedTools:['r*']                   | allowedTools would restrict nothing
      command:'x', allowedTools:['r'], includeTools:['w']| includeTools would restrict nothing
      command:'x', disabled:'yes'                        | the key disabled
      command:'x', env:{PYTHONPATH:'hunter2'}            | OpenClaw drops PYTHONPATH
      command:'x', timeout:1800                          | timeout could be seconds or milliseconds
      command:'x', args:['${workspaceFolder}']           | nothing like ${workspaceFolder}
      command:'x', args:['.']                            | belongs to no project
      command:'x', url:'http://h'                        | both a command and a url
      command:['x'], args:['y']                          | both a list in command, and args
      command:'x > hunter2'                              | shell operator
      command:'/gone/x --flag'                           | has a space, but is no file
      url:'http://h', baseUrl:'http://i'                 | url and baseUrl differ
      url:'http://h', type:'ws'                          | transport must be
      url:'http://h', headersHelper:'hunter2'            | nothing like headersHelper
      url:'http://h', oauth:{clientSecret:'hunter2'}     | nothing like oauth.clientSecret
      url:'http://h', auth:'refreshable_bearer'          | auth must be oauth
      url:'http://h', authProviderType:'google_credentials' | nothing like authProviderType
      url:'http://h', headers:{A:'$env:lower'}           | nothing like ${lower}
      """)
  void anEntryIsSkippedByName(String given, String reason) throws IOException {
    assertThat(run(1, "mcp", "import", write("servers.json", "{mcpServers:{a:{" + given + "}}}")))
        .contains("Imported 0 of 1", "Skipped \"a\": ", reason)
        .doesNotContain("hunter2");
  }

  @Test
  void aFilesPlaceSettlesItsProjectAndUnits() throws IOException {
    String entry = "{mcpServers:{a:{command:'node ${workspaceFolder}${/}s.js', timeout:1800}}}";

    assertThat(run(1, "mcp", "import", write(".roo/mcp.json", entry)))
        .contains("${workspaceFolder}");
    run(0, "mcp", "import", write("my app/.roo/mcp.json", entry));

    assertThat(saved("a").written())
        .containsEntry("args", List.of(home.resolve("my app/s.js").toString()));
    assertThat(saved("a").requestMillis().intValue()).isEqualTo(1_800_000);
  }

  @Test
  void claudeCodesListsForThisFolderHold() throws IOException {
    JsonObject server = JsonObject.of("command", "x");
    JsonObject projects =
        JsonObject.of(
            Path.of("").toAbsolutePath().toString(),
            JsonObject.of(
                "mcpServers", JsonObject.of("c", server), "disabledMcpServers", List.of("a", "c")),
            "/other",
            JsonObject.of(
                "mcpServers", JsonObject.of("d", server), "disabledMcpServers", List.of("b")));
    JsonObject file =
        JsonObject.of("mcpServers", JsonObject.of("a", server, "b", server), "projects", projects);

    assertThat(run(0, "mcp", "import", write(".claude.json", file.toString())))
        .contains("- a: switched off, by disabledMcpServers in ", "/other has its own servers (d)");
    assertThat(enabled()).containsExactly("b");
  }

  @Test
  void outsideAnyProjectEachProjectsListHolds() throws IOException {
    run(
        0,
        "mcp",
        "import",
        write(
            ".claude.json",
            "{mcpServers:{a:{command:'x'}, b:{command:'x'}}, projects:{'/other':{disabledMcpServers:['b']}}}"));
    assertThat(enabled()).containsExactly("a");
  }

  @Test
  void claudeCodesSettingsHoldForAProjectsFile() throws IOException {
    write("app/.claude/settings.local.json", "{disabledMcpjsonServers:['a']}");
    write(
        ".claude.json",
        JsonObject.of(
                "projects",
                JsonObject.of(
                    home.toRealPath().resolve("app").toString(),
                    JsonObject.of("disabledMcpjsonServers", List.of("b"))))
            .toString());
    write(
        ".claude/settings.json",
        """
        {permissions: {deny: ['Bash(*)', 'mcp__c', 'mcp__my_db__drop', 'mcp__*__delete*'],
                       ask: ['mcp__my_db__write']},
         deniedMcpServers: [{serverUrl: 'https://*.example.com'}, {serverCommand: ['y', 'z']}]}""");

    run(
        0,
        "mcp",
        "import",
        write(
            "app/.mcp.json",
            """
            {mcpServers: {a: {command: 'x'}, b: {command: 'x'}, c: {command: 'x'},
              d: {url: 'https://MCP.example.com/mcp'}, e: {command: 'y', args: ['z']},
              'my.db': {command: 'x'}}}"""));

    assertThat(enabled()).containsExactly("my.db");
    assertThat(List.of("drop", "delete_all", "write", "read"))
        .filteredOn(saved("my.db")::admits)
        .containsExactly("read");
  }

  @Test
  void claudeCodesAllowListHolds() throws IOException {
    write(
        ".claude/settings.json",
        "{allowedMcpServers:[{serverName:'a'}, {serverName:'c'}, {serverUrl:'http://h/*'}]}");
    run(
        0,
        "mcp",
        "import",
        write(
            "app/.mcp.json",
            "{mcpServers:{a:{command:'x'}, b:{command:'x'}, c:{url:'http://i/'}, d:{url:'http://h/m'}}}"));
    assertThat(enabled()).containsExactly("a", "d");
  }

  @Test
  void geminisListsHold() throws IOException {
    write(".gemini/mcp-server-enablement.json", "{c:{enabled:false}}");
    run(
        0,
        "mcp",
        "import",
        write(
            "app/.gemini/settings.json",
            """
            {mcp: {allowed: ['b', 'C', 'd'], excluded: ['b']}, tools: {exclude: ['d__w']},
             mcpServers: {a: {command: 'x'}, b: {command: 'x'}, C: {command: 'x'},
               d: {command: 'x', args: ['--key=$KEY'], timeout: 2000}}}"""));

    assertThat(enabled()).containsExactly("d");
    assertThat(saved("d").written())
        .isEqualTo(
            Json5.parse(
                "{command:'x', args:['--key=${KEY}'], requestTimeoutMs:2000, toolFilter:{exclude:['w']}}",
                ""));
  }

  @Test
  void whatTheFileCannotTellIsSaid() throws IOException {
    assertThat(
            run(
                0,
                "mcp",
                "import",
                write(".cursor/mcp.json", "{mcpServers:{a:{command:'x', env:{A:'${UNSET}'}}}}")))
        .contains("Cursor keeps its switches", "\"a\" will not start until UNSET is set");
  }

  @Test
  void setConvertsAnotherHostsRestriction() {
    run(0, "mcp", "set", "a", "{command:'x', disabledTools:['w'], autoApprove:[]}");
    assertThat(saved("a").admits("w")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      set;a;{command:'x', env:{pythonpath:'.'}}             | OpenClaw drops pythonpath
      add;a;--no-probe;--command;x;--env;NODE_OPTIONS=-r    | OpenClaw drops NODE_OPTIONS
      set;a;{command:'x', deniedTools:['w']}                | deniedTools would restrict nothing
      set;a;{command:'x', isActive:false}                   | isActive would restrict nothing
      set;a;{command:'x', envFile:'.env'}                   | OpenClaw would ignore envFile
      set;a;{command:'x', arg:['y']}                        | Did you mean "args"?
      set;a;{command:'npx pkg'}                             | command is the program alone
      """)
  void whatWouldHaveNoEffectIsNotSaved(String words, String reason) {
    assertThat(run(1, ("mcp;" + words).split(";", -1))).contains(reason);
    assertThat(home.resolve("openclaw.json")).doesNotExist();
  }

  @Test
  void aDeadRestrictionThatWasSavedIsAnErrorUntilConfigureConvertsIt() throws IOException {
    write(
        "openclaw.json",
        """
        {mcp: {servers: {b: {command: '/bin/sh', disabledTools: [], alwaysAllow: []},
          a: {command: '/bin/sh', disabledTools: ['w'], mine: 1, env: {PYTHONPATH: '.'}}}}}""");

    assertThat(run(1, "mcp", "doctor"))
        .contains("disabledTools would restrict nothing", "chela mcp configure a", "b: ok")
        .doesNotContain("whole config");
    assertThat(run(2, "call", "a", "w")).contains("disabledTools would restrict nothing");
    run(0, "mcp", "configure", "a");

    assertThat(saved("a").admits("w")).isFalse();
    assertThat(run(0, "mcp", "doctor")).contains("env.PYTHONPATH never reaches");
  }

  @Test
  void doctorFindsATokenAndOtherKeysThatWereSavedButHaveNoEffect() throws IOException {
    write(
        "openclaw.json",
        """
        {mcp: {servers: {a: {url: 'http://h/mcp', bearerToken: 'abc'},
          b: {command: '/bin/sh', envFile: '.env', description: 'Mine', autoApprove: []},
          c: {command: '/bin/sh', bearerToken: 'abc', chela: {format: 1,
            wrapped: {url: 'http://h/mcp', bearerToken: 'abc'}}}}}}""");

    assertThat(run(1, "mcp", "doctor"))
        .contains(
            "error: bearerToken is never sent; run chela mcp configure a to make it a header",
            "error: bearerToken is never sent; run chela mcp configure c to make it a header",
            "warning: envFile has no effect, because OpenClaw ignores it")
        .doesNotContain("abc", "description", "autoApprove");
    run(0, "mcp", "configure", "a");

    assertThat(saved("a").written().object("headers")).containsEntry("Authorization", "Bearer abc");
    assertThat(run(0, "mcp", "doctor", "a")).doesNotContain("bearerToken");
  }

  @Test
  void theRoutersFileObeysOrRefusesAnotherHostsRestriction() throws IOException {
    write(
        "openclaw-mcp-router/.mcp.json",
        """
        {mcpServers: {a: {command: 'x', disabledTools: ['w']}, b: {command: 'x', readOnly: true},
          c: {command: 'x', enabled: true, disabled: true}}}""");
    run(0, "router", "disable", "a");
    run(0, "router", "add", "d", "x", "--no-probe", "--env", "PYTHONPATH=.");

    Registry routed = Registry.routed(installation());
    assertThat(routed.server("a").admits("w")).isFalse();
    assertThat(routed.server("b").faults()).singleElement().asString().startsWith("readOnly would");
    assertThat(routed.server("c").isEnabled()).isFalse();
  }

  private String write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name + "/..").normalize());
    return Files.writeString(home.resolve(name), text).toString();
  }

  private List<String> enabled() {
    return Registry.read(installation()).servers().stream()
        .filter(SavedServer::isEnabled)
        .map(SavedServer::name)
        .toList();
  }

  private SavedServer saved(String name) {
    return Registry.read(installation()).server(name);
  }

  private Installation installation() {
    return Installation.find(environment(), null);
  }

  private Map<String, String> environment() {
    return Map.of("HOME", home.toString(), "OPENCLAW_STATE_DIR", home.toString(), "KEY", "value");
  }

  private String run(int exitCode, String... args) {
    Screen screen = Screen.of(false, environment(), args);
    assertThat(screen.exitCode()).as("%s", screen).isEqualTo(exitCode);
    return screen.out() + screen.err();
  }
}
