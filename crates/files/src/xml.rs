//! XML as a tree that can be changed, and written back with all that was not.

use quick_xml::XmlVersion;
use quick_xml::escape::{escape, resolve_xml_entity};
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};

const MAX_XML_DEPTH: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    /// In the file that it was read from.
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Element(Element),
    Text(String),
    Comment(String),
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Returns a nameless element that holds the root, and the comments around it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut reader = quick_xml::Reader::from_str(text);
        let (mut open, mut line, mut counted) = (vec![Self::default()], 1, 0);
        loop {
            let position = reader.buffer_position() as usize;
            line += text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
            counted = position;
            match take_event(&mut reader, &mut open, line) {
                Ok(true) => {}
                Ok(false) => return Ok(open.remove(0)),
                // quick-xml's own message is only the kind of fault.
                Err(cause) => return Err(format!("line {line}: {}", cause.source().unwrap_or(&*cause))),
            }
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        match self.attributes.iter_mut().find(|(key, _)| key == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((name.into(), value.to_string())),
        }
        self
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.elements().filter(move |element| element.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|element| element.name == name)
    }

    /// Itself and all below it, in the file's order.
    pub fn descendants(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new(std::iter::once(self).chain(self.elements().flat_map(Self::descendants)))
    }

    /// The first child that `is_wanted`; if there is none, `new` is added.
    pub fn find_or_add(&mut self, new: Self, is_wanted: impl Fn(&Self) -> bool) -> &mut Self {
        if !self.elements().any(&is_wanted) {
            self.push(new);
        }
        self.elements_mut().find(|element| is_wanted(element)).expect("the new element is a wanted one")
    }

    /// The first child of that name, which is added if there is none.
    pub fn entry(&mut self, name: &str) -> &mut Self {
        self.find_or_add(Self::new(name), |element| element.name == name)
    }

    pub fn push(&mut self, child: Self) {
        self.children.push(Node::Element(child));
    }

    pub fn remove(&mut self, is_unwanted: impl Fn(&Self) -> bool) {
        self.children.retain(|node| !matches!(node, Node::Element(element) if is_unwanted(element)));
    }

    pub fn text(&self) -> &str {
        self.children
            .iter()
            .find_map(|node| if let Node::Text(text) = node { Some(text.trim()) } else { None })
            .unwrap_or("")
    }

    /// The file for a nameless element such as `parse` returns.
    pub fn to_document(&self) -> String {
        let mut file = String::from("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n");
        self.children.iter().for_each(|node| node.write(&mut file, 0));
        file
    }

    fn started(tag: &BytesStart, line: usize) -> Result<Self, quick_xml::Error> {
        let attributes = tag.attributes().map(|attribute| {
            let attribute = attribute?;
            Ok((attribute.key.0.into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into()))
        });
        let attributes = attributes.collect::<Result<_, quick_xml::Error>>()?;
        Ok(Self { name: tag.name().0.into(), attributes, children: Vec::new(), line })
    }
}

/// Returns whether there are more. `open` has the document first, then the elements that have not ended.
fn take_event(
    reader: &mut quick_xml::Reader<&[u8]>,
    open: &mut Vec<Element>,
    line: usize,
) -> Result<bool, Box<dyn std::error::Error>> {
    let node = match reader.read_event()? {
        Event::Start(_) if open.len() > MAX_XML_DEPTH => {
            return Err(format!("elements are nested deeper than the limit of {MAX_XML_DEPTH}").into());
        }
        Event::Start(tag) => {
            open.push(Element::started(&tag, line)?);
            return Ok(true);
        }
        // The reader has checked that it ends an open element.
        Event::End(_) => Node::Element(open.pop().unwrap_or_default()),
        Event::Empty(tag) => Node::Element(Element::started(&tag, line)?),
        Event::Comment(text) => Node::Comment(text.xml10_content().into()),
        Event::Text(text) => Node::Text(text.xml10_content().into()),
        Event::CData(text) => Node::Text(text.xml10_content().into()),
        Event::GeneralRef(reference) => {
            let name = &*reference;
            let text = reference.resolve_char_ref()?.map(String::from).or(resolve_xml_entity(name).map(String::from));
            Node::Text(text.ok_or(format!("&{name}; is not defined"))?)
        }
        Event::Eof => match &open[1..] {
            [.., last] => return Err(format!("the file ends inside the <{}> of line {}", last.name, last.line).into()),
            [] => return Ok(false),
        },
        Event::Decl(_) | Event::PI(_) | Event::DocType(_) => return Ok(true),
    };
    let siblings = &mut open.last_mut().ok_or("an element ends that has not begun")?.children;
    match (siblings.last_mut(), node) {
        (Some(Node::Text(before)), Node::Text(text)) => before.push_str(&text),
        (_, Node::Text(text)) if text.trim().is_empty() => {}
        (_, node) => siblings.push(node),
    }
    Ok(true)
}

impl Node {
    fn write(&self, file: &mut String, depth: usize) {
        let indent = "  ".repeat(depth);
        let element = match self {
            Self::Text(text) => return *file += &format!("{indent}{}\n", escape(text.trim())),
            Self::Comment(text) => return *file += &format!("{indent}<!--{text}-->\n"),
            Self::Element(element) => element,
        };
        let name = &element.name;
        *file += &format!("{indent}<{name}");
        for (key, value) in &element.attributes {
            *file += &format!(" {key}=\"{}\"", Attribute::from((key.as_str(), value.as_str())).value);
        }
        match &element.children[..] {
            [] => *file += "/>\n",
            [Self::Text(text)] => *file += &format!(">{}</{name}>\n", escape(text.as_str())),
            children => {
                *file += ">\n";
                children.iter().for_each(|child| child.write(file, depth + 1));
                *file += &format!("{indent}</{name}>\n");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_comments_and_odd_names_survive_a_round_trip() {
        let mut document = Element::parse("<!-- licence -->\r\n<a x='1'>\n<b>1 &lt; 2 &#33;</b><c:d/></a>").unwrap();
        document.entry("a").set("name", "<b>\t\"a\"\n&");
        let again = Element::parse(&document.to_document()).unwrap();
        let root = again.child("a").unwrap();
        assert_eq!(again.children[0], Node::Comment(" licence ".into()));
        assert_eq!((root.attribute("name"), root.attribute("x")), (Some("<b>\t\"a\"\n&"), Some("1")));
        assert_eq!(
            root.elements().map(|one| (&*one.name, one.text())).collect::<Vec<_>>(),
            [("b", "1 < 2 !"), ("c:d", "")]
        );
    }

    #[test]
    fn faults_are_told_with_their_line() {
        for (text, cause) in [
            ("<a>\n<b>\n</a>", "line 3"),
            ("<a>\n<b>", "inside the <b> of line 2"),
            ("<a>&bomb;</a>", "not defined"),
            ("<a x='1' x='2'/>", "duplicated"),
            (&"<a>".repeat(100_000), "limit of 256"),
        ] {
            let message = Element::parse(text).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}
