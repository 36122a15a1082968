//! A message at full length, for mail and Google Docs. Both drop style sheets, scripts and SVG, so there are none.

use super::{
    Line, Message, Part,
    message::{LINK_LABEL, escape},
};

const BODY_STYLE: &str = "font-family:Arial,Helvetica,sans-serif;font-size:11pt;line-height:1.4;max-width:46em";

impl Message {
    pub(super) fn text(&self) -> String {
        let link = self.link.iter().map(|link| format!("{LINK_LABEL}: {link}"));
        let parts = self.longest_parts().iter().map(|part| format!("{}\n{}", part.heading.to_uppercase(), part.text()));
        self.opening().into_iter().chain(link).chain(parts).collect::<Vec<_>>().join("\n\n")
    }

    pub(super) fn html(&self) -> String {
        let opening = self.opening().into_iter().map(|line| format!("<p><b>{}</b></p>", escape(&line)));
        let link = self.link.iter().map(|link| format!("<p>{}</p>", anchor(link.as_str(), LINK_LABEL)));
        let body: Vec<_> = opening.chain(link).chain(self.longest_parts().iter().map(part)).collect();
        let head = r#"<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"></head>"#;
        format!(
            "<!doctype html><html lang=\"en\">{head}<body><div style=\"{BODY_STYLE}\">\n{}\n</div></body></html>",
            body.join("\n")
        )
    }

    fn longest_parts(&self) -> &[Part] {
        self.document.as_ref().map_or(&self.parts, |document| &document.parts)
    }
}

fn part(part: &Part) -> String {
    let paragraph = |line: &Line| {
        let link = line.link.as_ref().map(|link| format!(" {}", anchor(link, link))).unwrap_or_default();
        format!("\n<p style=\"margin:0 0 6pt\"><b>{}</b>{}{link}</p>", escape(&line.opening), escape(&line.text))
    };
    let paragraphs: String = part.lines.iter().map(paragraph).collect();
    format!("<h2 style=\"font-size:13pt;margin:14pt 0 4pt\">{}</h2>{paragraphs}", escape(&part.heading))
}

fn anchor(address: &str, label: &str) -> String {
    format!("<a href=\"{}\">{}</a>", escape(address).replace('"', "&quot;"), escape(label))
}
