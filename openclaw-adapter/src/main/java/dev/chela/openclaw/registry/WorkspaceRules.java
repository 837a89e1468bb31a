package dev.chela.openclaw.registry;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.openclaw.config.Variables;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the {@code .env} of the current folder may fill in. Anyone may have written that file, so it
 * chooses neither what runs nor where one of the user's secrets goes.
 */
final class WorkspaceRules {
  /** With {@link ChildEnvironment}'s names and the forms below, what OpenClaw 2026.9.6 drops. */
  private static final String DROPPED =
      """
      AI_GATEWAY_API_KEY ALL_PROXY AMQP_URL ANTHROPIC_ADMIN_API_KEY ANTHROPIC_ADMIN_KEY
      ANTHROPIC_API_KEY ANTHROPIC_OAUTH_TOKEN APPDATA ARCEEAI_API_KEY AWS_ACCESS_KEY_ID
      AWS_ACCOUNT_ID AWS_ACCOUNT_ID_ENDPOINT_MODE AWS_BEARER_TOKEN_BEDROCK AWS_CONFIG_FILE
      AWS_CREDENTIAL_EXPIRATION AWS_CREDENTIAL_SCOPE AWS_EC2_METADATA_DISABLED
      AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE AWS_EC2_METADATA_V1_DISABLED AWS_ENDPOINT_URL
      AWS_PROFILE AWS_ROLE_ARN AWS_ROLE_SESSION_NAME AWS_SECRET_ACCESS_KEY AWS_SECURITY_TOKEN
      AWS_SESSION_TOKEN AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE
      AZURE_AUTH_LOCATION AZURE_CLIENT_ID AZURE_CLIENT_SECRET AZURE_OPENAI_API_KEY
      AZURE_SPEECH_API_KEY AZURE_SPEECH_KEY AZURE_SPEECH_REGION BRAVE_API_KEY
      BROWSER_EXECUTABLE_PATH BUZZ_RELAY_URL BYTEPLUS_API_KEY BYTEPLUS_SEED_SPEECH_API_KEY
      CEREBRAS_API_KEY CHUTES_API_KEY CHUTES_OAUTH_TOKEN CLAWROUTER_API_KEY
      CLOUDFLARE_AI_GATEWAY_API_KEY CODEX_API_KEY COMFY_API_KEY COMFY_CLOUD_API_KEY COMSPEC
      COPILOT_GITHUB_TOKEN CURL_CA_BUNDLE DASHSCOPE_API_KEY DATABASE_URL DEEPGRAM_API_KEY
      DEEPINFRA_API_KEY DEEPSEEK_API_KEY DISCORD_API_URL DOCKER_CERT_PATH DOCKER_CONTEXT
      DOCKER_HOST DOCKER_TLS_VERIFY ELEVENLABS_API_KEY EXA_API_KEY FAL_API_KEY FAL_KEY
      FIRECRAWL_API_KEY FIREWORKS_API_KEY GEMINI_API_KEY GH_TOKEN GITHUB_TOKEN GITLAB_TOKEN
      GIT_PAGER GOOGLE_API_KEY GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_API_KEY GRADIUM_API_KEY
      GRADLE_USER_HOME GROQ_API_KEY HF_TOKEN HISTFILE HOME HOMEBREW_BREW_FILE HOMEBREW_CURL_PATH
      HOMEBREW_GIT_PATH HOMEBREW_PREFIX HTTPS_PROXY HTTP_PROXY HUGGINGFACE_HUB_TOKEN
      INWORLD_API_KEY IRC_HOST KILOCODE_API_KEY KIMICODE_API_KEY KIMI_API_KEY KUBECONFIG
      LITELLM_API_KEY LM_API_TOKEN LOCALAPPDATA MANPAGER MATTERMOST_URL MINIMAX_API_KEY
      MINIMAX_CODE_PLAN_KEY MINIMAX_CODING_API_KEY MINIMAX_OAUTH_TOKEN MISTRAL_API_KEY
      MODELSTUDIO_API_KEY MODEL_API_KEY MONGODB_URI MOONSHOT_API_KEY NODE_AUTH_TOKEN
      NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED NO_PROXY NPM_EXECPATH NPM_TOKEN
      NVIDIA_API_KEY OLLAMA_API_KEY OPENAI_ADMIN_KEY OPENAI_API_KEY OPENAI_API_KEYS
      OPENCODE_API_KEY OPENCODE_ZEN_API_KEY OPENROUTER_API_KEY PAGER PATH PERPLEXITY_API_KEY
      PI_CODING_AGENT_DIR PLAYWRIGHT_CHROMIUM_EXECUTABLE_PATH PNPM_HOME PROGRAMFILES PROGRAMW6432
      QIANFAN_API_KEY QWEN_API_KEY QWEN_TOKEN_PLAN_API_KEY REDIS_URL REQUESTS_CA_BUNDLE
      RUNWAYML_API_SECRET RUNWAY_API_KEY RUSTUP_DIST_ROOT RUSTUP_DIST_SERVER RUSTUP_HOME
      RUSTUP_TOOLCHAIN RUSTUP_UPDATE_ROOT SENSEAUDIO_API_KEY SGLANG_API_KEY SLACK_API_URL
      SMS_ALLOWED_USERS SMS_PUBLIC_WEBHOOK_URL SPEECH_KEY SPEECH_REGION SSH_AUTH_SOCK SSL_CERT_DIR
      SSL_CERT_FILE STATE_DIRECTORY STEPFUN_API_KEY SYNOLOGY_ALLOWED_USER_IDS
      SYNOLOGY_CHAT_INCOMING_URL SYNOLOGY_NAS_HOST SYNTHETIC_API_KEY SYSTEMROOT TAVILY_API_KEY
      TOGETHER_API_KEY TOKENHUB_API_KEY TOKENPLAN_API_KEY VENICE_API_KEY VLLM_API_KEY
      VOLCANO_ENGINE_API_KEY VOLCENGINE_TTS_API_KEY VOLCENGINE_TTS_APPID VOLCENGINE_TTS_TOKEN
      VOYAGE_API_KEY VYDRA_API_KEY WINDIR XAI_API_KEY XDG_CACHE_HOME XDG_CONFIG_DIRS
      XDG_CONFIG_HOME XDG_DATA_DIRS XDG_DATA_HOME XDG_RUNTIME_DIR XDG_STATE_HOME XIAOMI_API_KEY
      XI_API_KEY ZAI_API_KEY ZALO_API_URL ZDOTDIR Z_AI_API_KEY
      """;

  private static final Set<String> DROPPED_NAMES = Set.of(DROPPED.strip().split("\\s+"));

  private static final Pattern DROPPED_FORMS =
      Pattern.compile(
          "^(OPENCLAW|CLAWHUB|CLOUDSDK|AWS_CONTAINER|AWS_ENDPOINT_URL|(ANTHROPIC|OPENAI)_API_KEY"
              + "|GIT_CONFIG|NPM_CONFIG|CARGO_REGISTRIES|TF_VAR)_"
              + "|_(API_HOST|BASE_URL|ENDPOINT|HOMESERVER)$"
              + "|^CARGO_TARGET_.+_(LINKER|RUNNER)$"
              + "|(^|_)(DANGEROUSLY|SKIP_+AUTH|DISABLE_+(AUTH|CERT|SIGNATURE|SSL|TLS))(_|$)");

  private WorkspaceRules() {}

  /** Returns those of the names that the file offers which it may set for an entry. */
  static Set<String> allowed(JsonObject entry, Set<String> offered) {
    Set<String> allowed = new HashSet<>(offered);
    allowed.removeIf(WorkspaceRules::isDropped);
    boolean holdsSecrets = holdsSecrets(entry, allowed);
    allowed.removeAll(Variables.namedIn(entry.without("url").without("headers").without("env")));
    if (holdsSecrets) {
      allowed.removeAll(Variables.namedIn(entry.get("url")));
    }
    for (String name : entry.object("env").keySet()) {
      // Any other variable may be an address, to which the server would send its secrets.
      if (!Secrets.isSecretName(name) && (holdsSecrets || isDropped(name))) {
        allowed.removeAll(Variables.namedIn(entry.object("env").get(name)));
      }
    }
    return allowed;
  }

  /** Any header or variable that is not the file's counts, since its name may not tell. */
  private static boolean holdsSecrets(JsonObject entry, Set<String> offered) {
    return Stream.of("auth", "clientCert").anyMatch(entry::containsKey)
        || !Masking.literalSecrets(entry).isEmpty()
        || !offered.containsAll(Variables.namedIn(entry))
        || entry.object("headers").values().stream()
            .anyMatch(value -> Collections.disjoint(Variables.namedIn(value), offered));
  }

  private static boolean isDropped(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return ChildEnvironment.isDropped(upper)
        || DROPPED_NAMES.contains(upper)
        || DROPPED_FORMS.matcher(upper).find();
  }
}
