"""What each site generator publishes, as its documentation gives it."""

from dataclasses import dataclass, replace

_MARKDOWN = r"\.(?:md|markdown|mdown|mkdn?)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Generator:
    """Paths and settings are lists of words. A dot in a setting's name leads into a table."""

    name: str
    marks: str
    """Any of these shows a site's root. Each joins with + the paths that must all be there; ?WORD looks inside one."""
    configs: str = ""
    content_folders: str = ""
    """Where the content is: the first of these that exists, or else the root."""
    content_setting: str = ""
    content: str
    """A regular expression for the files in that folder that can become pages."""
    unrendered: str = "(?!)"
    """The same, for those that the generator passes by."""
    needs_front_matter: str = "(?!)"
    """The same, for those that it passes by if they have no front matter."""
    collections: str = ""
    """A table of folders named _NAME that are rendered after all, if they have `output`."""
    included: str = ""
    """A list of more such folders."""
    not_content: str = ""
    """Settings that name templates, built pages and static files."""
    ignored: str = ""
    """Settings that list paths to pass by. One that ends in ~ holds regular expressions."""
    ignore_files: str = ""
    only: str = ""
    """Settings that list all that is rendered, less what follows a !."""
    drafts: str = ""
    profiles: str = ""
    """Config files for other builds. What any of them lists as a draft is one."""
    defaults: str = ""
    """Settings that give front matter to all pages, or to those in a scope."""
    folder_data: str = ""
    """Files that give front matter to a folder and all below it. {} stands for the folder's name."""
    page_data: str = ""
    """The same for one page. {} stands for its name without the extension."""
    has_bundles: bool = False
    """Whether _index.md governs a section, and index.md makes its folder one page."""
    holds_notes: bool = False
    """Whether some of its files may be marked for publishing, and the rest not. A generator heeds no such mark."""
    is_vault: bool = False
    """Whether its notes are titled by their names."""


_HUGO = Generator(
    name="a Hugo site",
    marks="hugo.toml hugo.y*ml hugo.json config/_default config.toml+content config.y*ml+content content+layouts "
    "content+archetypes content+themes content/_index.*",
    configs=" ".join(
        f"{folder}{name}.{suffix}"
        for folder in ("config/production/", "config/_default/", "")
        for name in ("hugo", "config")
        for suffix in ("toml", "yaml", "yml", "json")
    ),
    content_folders="content",
    content_setting="contentDir",
    content=rf".*(?:{_MARKDOWN}|\.(?:html?|rst|rmd|rmarkdown|qmd|org|adoc))",
    ignored="ignoreFiles~",
    defaults="cascade",
    has_bundles=True,
)
_OBSIDIAN = Generator(
    name="an Obsidian vault",
    marks=".obsidian",
    configs=".obsidian/templates.json .obsidian/app.json .obsidian/publish.json "
    ".obsidian/plugins/templater-obsidian/data.json",
    content=r"(?!(?:.*/)?[\W\d_]*(?:templates?|clippings|readwise)/|.*\.(?:excalidraw\.md$|sync-conflict-)).*\.md",
    not_content="folder templates_folder",
    ignored="userIgnoreFilters excluded",
    holds_notes=True,
    is_vault=True,
)

# The first whose marks fit a folder is taken, so those with the most telling marks come first.
GENERATORS = (
    Generator(
        name="a Quarto site",
        marks="_quarto.y*ml _metadata.y*ml _freeze posts/*.qmd posts/*/index.qmd *.qmd+_site index.qmd+docs",
        configs="_quarto.yml _quarto.yaml",
        content=r"(?!_(?:site|book|freeze|extensions)/|(?:.*/)?(?:renv|site_libs|[^/]*_files)/|(?:.*/)?readme\.)"
        r".*\.(?:qmd|md|rmd|ipynb)",
        unrendered="(?:.*/)?_.*",
        not_content="project.output-dir",
        only="project.render book.chapters book.appendices",
        drafts="website.drafts",
        profiles="_quarto-*.y*ml",
        folder_data="_metadata.yml _metadata.yaml",
    ),
    Generator(
        name="an Astro site",
        marks="astro.config.* src/content.config.* src/content/config.* src/pages/*.astro src/content+src/layouts "
        "src/content/blog src/content/posts",
        content_folders="src",
        content=rf"(?!components/|layouts/|assets/).*(?:{_MARKDOWN}|\.mdx|\.mdoc)",
        unrendered="(?:.*/)?_.*",
    ),
    Generator(
        name="an Eleventy site",
        marks=".eleventy.*js eleventy.config.* .eleventyignore *.11tydata.* _includes/*.njk _includes/*/*.njk "
        "src/_includes posts/posts.json",
        configs=".eleventy.js .eleventy.cjs eleventy.config.js eleventy.config.mjs eleventy.config.cjs",
        content_setting="input",
        content=r"(?!(?:.*/)?_(?:site|data)/|public/|dist/).*\.(?:md|html)",
        needs_front_matter=r".*\.html",
        not_content="output includes layouts data",
        ignored="ignores",
        ignore_files=".eleventyignore .gitignore",
        folder_data="{}.json {}.11tydata.json {}.11tydata.js {}.11tydata.cjs {}.11tydata.mjs",
        page_data="{}.json {}.11tydata.json {}.11tydata.js",
    ),
    Generator(
        name="a Zola site",
        marks="zola.toml config.toml?base_url content+templates/*.html content+sass",
        configs="zola.toml config.toml",
        content_folders="content",
        content=r".*\.md",
        ignored="ignored_content",
        has_bundles=True,
    ),
    Generator(
        name="a Pelican site",
        marks="pelicanconf.py pelican.conf.py publishconf.py content+output content+theme*/templates "
        "content+themes/*/templates",
        configs="publishconf.py pelicanconf.py pelican.conf.py",
        content_folders="content",
        content_setting="PATH",
        content=rf"(?!output/|themes?/|(?:pelican-)?plugins/).*(?:{_MARKDOWN}|\.rst|\.html?)",
        needs_front_matter=f".*{_MARKDOWN}",
        not_content="OUTPUT_PATH THEME TEMPLATE_PAGES",
        ignored="IGNORE_FILES ARTICLE_EXCLUDES",
        defaults="DEFAULT_METADATA",
    ),
    Generator(
        name="a Nikola site",
        marks="conf.py?COMPILERS conf.py+posts",
        content=rf"(?:posts|pages|stories)/.*(?:{_MARKDOWN}|\.(?:rst|txt|html|ipynb))",
        page_data="{}.meta",
    ),
    Generator(
        name="a Hexo site",
        marks="source/_posts+scaffolds source/_posts+package.json source/_posts+themes",
        configs="_config.yml",
        content_folders="source",
        content=rf"(?!_data/).*{_MARKDOWN}",
        unrendered="(?!_posts/|_drafts/)(?:.*/)?_.*",
        ignored="skip_render exclude",
    ),
    Generator(
        name="a Jekyll site",
        marks="_config.y*ml _config.toml _posts/[12]???-??-??-* _posts+_layouts",
        configs="_config.yml _config.yaml _config.toml",
        content_setting="source",
        content=rf"(?!_(?:site|data|plugins)/|vendor/|assets/)(?:.*(?:{_MARKDOWN}|\.rmd)|(?:.*/)?_\w+/.*\.html)",
        # A post's name must hold its date.
        unrendered=r"(?:.*/)?(?:_(?!posts/|drafts/)|[#~]).*|(?:.*/)?_posts/(?!(?:.*/)?\d{2,4}-\d\d?-\d\d?-).*",
        needs_front_matter="(?!(?:.*/)?_(?:posts|drafts)/).*",
        collections="collections",
        included="include",
        not_content="destination",
        ignored="exclude",
        defaults="defaults",
    ),
    _HUGO,
    replace(_OBSIDIAN, name="a Quartz site", marks="quartz.config.*", configs="quartz.config.ts",
            content_folders="content", ignored="ignorePatterns"),
    _OBSIDIAN,
    # These may be no site at all, so all that they hold is read.
    Generator(name="a static site", marks="_index.md content/posts content/post content/blog", content=".*",
              content_folders="content", has_bundles=True, holds_notes=True),
)  # fmt: skip
