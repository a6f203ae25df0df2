//! The known crawlers. Core has a list of their names, which a test holds to this.
//!
//! A name that its operator has retired stays, since sites still opt out by it.

use super::{Crawler, Purpose};

/// An operator, and the address of its page.
type Page = (&'static str, &'static str);

const fn confirmed(name: &'static str, purpose: Purpose, (operator, page): Page) -> Crawler {
    Crawler { name, operator, purpose, also_trains: false, page, is_confirmed: true }
}

const fn unconfirmed(name: &'static str, purpose: Purpose, page: Page) -> Crawler {
    Crawler { is_confirmed: false, ..confirmed(name, purpose, page) }
}

/// Its pages are used for training too, or sites block it to opt out of that.
const fn and_training(crawler: Crawler) -> Crawler {
    Crawler { also_trains: true, ..crawler }
}

const TRAINING_DRAFT: Page =
    ("any operator", "https://github.com/kelleyk/draft-kelley-aipref-training-preference-signal");
const GOOGLE: Page = (
    "Google",
    "https://developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers",
);
const GOOGLE_SPECIAL: Page = (
    "Google",
    "https://developers.google.com/crawling/docs/crawlers-fetchers/google-special-case-crawlers",
);
const MICROSOFT: Page =
    ("Microsoft", "https://www.bing.com/webmasters/help/which-crawlers-does-bing-use-8c184ec0");
const APPLE: Page = ("Apple", "https://support.apple.com/en-us/119829");
const YANDEX: Page =
    ("Yandex", "https://yandex.com/support/webmaster/en/robot-workings/user-agent");
const BAIDU: Page = ("Baidu", "https://www.baidu.com/search/robots_english.html");
const DUCKDUCKGO: Page =
    ("DuckDuckGo", "https://duckduckgo.com/duckduckgo-help-pages/results/duckduckbot");
const DUCK_ASSIST: Page =
    ("DuckDuckGo", "https://duckduckgo.com/duckduckgo-help-pages/results/duckassistbot");
const YAHOO: Page = ("Yahoo", "https://help.yahoo.com/kb/search-for-desktop/SLN22600.html");
const NAVER: Page = ("Naver", "https://naver.me/spd");
const SEZNAM: Page = ("Seznam", "https://o-seznam.cz/napoveda/vyhledavani/en/crawling-control");
const HUAWEI: Page = ("Huawei", "https://aspiegel.com/petalbot");
const MOJEEK: Page = ("Mojeek", "https://www.mojeek.com/bot.html");
const OPENAI: Page = ("OpenAI", "https://developers.openai.com/api/docs/bots");
const ANTHROPIC: Page = ("Anthropic", "https://support.claude.com/en/articles/8896518");
const PERPLEXITY: Page =
    ("Perplexity", "https://docs.perplexity.ai/docs/resources/perplexity-crawlers");
const META: Page = ("Meta", "https://developers.facebook.com/docs/sharing/webmasters/web-crawlers");
const AMAZON: Page = ("Amazon", "https://developer.amazon.com/amazonbot");
const MISTRAL: Page = ("Mistral", "https://docs.mistral.ai/robots");
const BYTEDANCE: Page = ("ByteDance", "https://zhanzhang.toutiao.com/");
const AI2: Page = ("Ai2", "https://allenai.org/crawler");
const COHERE: Page = ("Cohere", "https://cohere.com");
const WEBZ: Page = ("Webz.io", "https://webz.io");
const AWARIO: Page = ("Awario", "https://awario.com");
const COMMON_CRAWL: Page = ("Common Crawl", "https://commoncrawl.org/faq");
const INTERNET_ARCHIVE: Page = ("Internet Archive", "https://archive.org/details/archive.org_bot");

pub(super) const TABLE: &[Crawler] = &[
    // This is no crawler, but a name by which a site refuses training to all.
    unconfirmed("__usage_ai-training", Purpose::AiTraining, TRAINING_DRAFT),
    confirmed("Googlebot", Purpose::Search, GOOGLE),
    confirmed("Googlebot-Image", Purpose::Search, GOOGLE),
    confirmed("Googlebot-Video", Purpose::Search, GOOGLE),
    confirmed("Googlebot-News", Purpose::Search, GOOGLE),
    confirmed("Storebot-Google", Purpose::Search, GOOGLE_SPECIAL),
    confirmed("Google-Extended", Purpose::AiTraining, GOOGLE),
    confirmed("Google-CloudVertexBot", Purpose::AiSearch, GOOGLE),
    confirmed("Google-InspectionTool", Purpose::UserFetch, GOOGLE),
    confirmed("GoogleOther", Purpose::Other, GOOGLE),
    confirmed("GoogleOther-Image", Purpose::Other, GOOGLE),
    confirmed("GoogleOther-Video", Purpose::Other, GOOGLE),
    confirmed("AdsBot-Google", Purpose::Ads, GOOGLE_SPECIAL),
    confirmed("AdsBot-Google-Mobile", Purpose::Ads, GOOGLE_SPECIAL),
    confirmed("Mediapartners-Google", Purpose::Ads, GOOGLE_SPECIAL),
    confirmed("APIs-Google", Purpose::Other, GOOGLE_SPECIAL),
    unconfirmed("Bingbot", Purpose::Search, MICROSOFT),
    unconfirmed("AdIdxBot", Purpose::Ads, MICROSOFT),
    confirmed("Applebot", Purpose::Search, APPLE),
    confirmed("Applebot-Extended", Purpose::AiTraining, APPLE),
    confirmed("YandexBot", Purpose::Search, YANDEX),
    unconfirmed("YandexImages", Purpose::Search, YANDEX),
    unconfirmed("Baiduspider", Purpose::Search, BAIDU),
    unconfirmed("DuckDuckBot", Purpose::Search, DUCKDUCKGO),
    confirmed("DuckAssistBot", Purpose::AiSearch, DUCK_ASSIST),
    confirmed("Slurp", Purpose::Search, YAHOO),
    unconfirmed("Yeti", Purpose::Search, NAVER),
    confirmed("SeznamBot", Purpose::Search, SEZNAM),
    confirmed("PetalBot", Purpose::Search, HUAWEI),
    unconfirmed("PanguBot", Purpose::AiTraining, ("Huawei", "https://www.huawei.com")),
    confirmed("MojeekBot", Purpose::Search, MOJEEK),
    confirmed("GPTBot", Purpose::AiTraining, OPENAI),
    confirmed("OAI-SearchBot", Purpose::AiSearch, OPENAI),
    confirmed("ChatGPT-User", Purpose::UserFetch, OPENAI),
    confirmed("OAI-AdsBot", Purpose::Ads, OPENAI),
    confirmed("ClaudeBot", Purpose::AiTraining, ANTHROPIC),
    confirmed("Claude-SearchBot", Purpose::AiSearch, ANTHROPIC),
    confirmed("Claude-User", Purpose::UserFetch, ANTHROPIC),
    unconfirmed("anthropic-ai", Purpose::AiTraining, ANTHROPIC),
    and_training(unconfirmed("Claude-Web", Purpose::UserFetch, ANTHROPIC)),
    unconfirmed("PerplexityBot", Purpose::AiSearch, PERPLEXITY),
    unconfirmed("Perplexity-User", Purpose::UserFetch, PERPLEXITY),
    confirmed("Meta-ExternalAgent", Purpose::AiTraining, META),
    confirmed("Meta-WebIndexer", Purpose::AiSearch, META),
    confirmed("Meta-ExternalFetcher", Purpose::UserFetch, META),
    confirmed("facebookexternalhit", Purpose::UserFetch, META),
    confirmed("Meta-ExternalAds", Purpose::Ads, META),
    unconfirmed("FacebookBot", Purpose::AiTraining, META),
    confirmed("Amazonbot", Purpose::AiTraining, AMAZON),
    confirmed("Amzn-SearchBot", Purpose::AiSearch, AMAZON),
    confirmed("Amzn-User", Purpose::UserFetch, AMAZON),
    confirmed("MistralAI-Training", Purpose::AiTraining, MISTRAL),
    confirmed("MistralAI-Index", Purpose::AiSearch, MISTRAL),
    confirmed("MistralAI-User", Purpose::UserFetch, MISTRAL),
    unconfirmed("Bytespider", Purpose::AiTraining, BYTEDANCE),
    unconfirmed("AI2Bot", Purpose::AiTraining, AI2),
    unconfirmed("AI2Bot-Dolma", Purpose::AiTraining, AI2),
    unconfirmed("cohere-training-data-crawler", Purpose::AiTraining, COHERE),
    and_training(unconfirmed("cohere-ai", Purpose::UserFetch, COHERE)),
    unconfirmed("Webzio-Extended", Purpose::AiTraining, WEBZ),
    unconfirmed("omgili", Purpose::AiTraining, WEBZ),
    unconfirmed("Omgilibot", Purpose::AiTraining, WEBZ),
    unconfirmed("Diffbot", Purpose::AiTraining, ("Diffbot", "https://www.diffbot.com")),
    unconfirmed("Timpibot", Purpose::AiTraining, ("Timpi", "https://timpi.io")),
    unconfirmed("ICC-Crawler", Purpose::AiTraining, ("NICT", "https://nict.go.jp")),
    unconfirmed("VelenPublicWebCrawler", Purpose::AiTraining, ("Velen", "https://velen.io")),
    unconfirmed(
        "img2dataset",
        Purpose::AiTraining,
        ("its users", "https://github.com/rom1504/img2dataset"),
    ),
    unconfirmed(
        "FriendlyCrawler",
        Purpose::AiTraining,
        ("unknown", "https://github.com/ai-robots-txt/ai.robots.txt"),
    ),
    unconfirmed("YouBot", Purpose::AiSearch, ("You.com", "https://about.you.com/youbot")),
    unconfirmed("ImagesiftBot", Purpose::Other, ("ImageSift", "https://imagesift.com/about")),
    unconfirmed("aiHitBot", Purpose::Other, ("aiHit", "https://www.aihitdata.com/about")),
    unconfirmed("wpbot", Purpose::Other, ("QuantumCloud", "https://www.quantumcloud.com")),
    unconfirmed("AwarioRssBot", Purpose::Other, AWARIO),
    unconfirmed("AwarioSmartBot", Purpose::Other, AWARIO),
    and_training(confirmed("CCBot", Purpose::Archive, COMMON_CRAWL)),
    unconfirmed("archive.org_bot", Purpose::Archive, INTERNET_ARCHIVE),
];
