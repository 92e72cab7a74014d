//! Finds where the paths in a Rust file lead.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree, Visibility};

/// The first thing that a path names.
pub enum Root {
    /// An item at the top of this crate, or `*` for all of them.
    Ours(String),
    /// Another crate, or a name that is in scope.
    Other(String),
}

/// The root of each path outside the tests of `source`, a module `depth` below the crate.
pub fn roots(source: &str, depth: usize) -> Vec<Root> {
    let roots = Vec::new();
    let mut finder = Finder { depth, roots };
    finder.visit_file(&syn::parse_file(source).unwrap());
    finder.roots
}

struct Finder {
    depth: usize,
    roots: Vec<Root>,
}

impl Finder {
    fn note(&mut self, path: &[String]) {
        let path = path.strip_prefix(&["self".into()]).unwrap_or(path);
        let supers = path.iter().take_while(|&part| part == "super").count();
        let ours = |at: usize| Root::Ours(path.get(at).map_or("*".into(), String::clone));
        self.roots.extend(match path.first() {
            Some(first) if first == "crate" => Some(ours(1)),
            Some(first) if supers == 0 => Some(Root::Other(first.clone())),
            _ => (supers == self.depth).then(|| ours(supers)),
        });
    }

    fn note_tree(&mut self, stem: &[String], tree: &UseTree) {
        let with = |last: &dyn ToString| [stem, &[last.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.note_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.note(&with(&name.ident)),
            UseTree::Rename(rename) => self.note(&with(&rename.ident)),
            UseTree::Glob(_) => self.note(stem),
            UseTree::Group(group) => group.items.iter().for_each(|it| self.note_tree(stem, it)),
        }
    }

    /// One word alone is a variable or a type in scope.
    fn note_if_qualified(&mut self, path: &[String]) {
        if path.len() > 1 {
            self.note(path);
        }
    }
}

impl Visit<'_> for Finder {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        if !module.attrs.iter().any(is_cfg_test) {
            self.depth += 1;
            visit::visit_item_mod(self, module);
            self.depth -= 1;
        }
    }

    fn visit_item_use(&mut self, import: &ItemUse) {
        self.note_tree(&[], &import.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let parts = path.segments.iter().map(|it| it.ident.to_string());
        self.note_if_qualified(&Vec::from_iter(parts));
        visit::visit_path(self, path);
    }

    /// `pub(in crate::sim)` uses nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    /// What a macro or an attribute is given has no grammar, so this takes any words joined by `::`.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens.clone() {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.note_if_qualified(&std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(word) => path.push(word.to_string()),
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.note_if_qualified(&path);
    }
}

fn is_cfg_test(attribute: &Attribute) -> bool {
    let word = attribute.parse_args::<syn::Ident>();
    attribute.path().is_ident("cfg") && word.is_ok_and(|word| word == "test")
}
