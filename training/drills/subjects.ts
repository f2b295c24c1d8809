import { phrase, type Phrase } from "./language";

export type Quality = "price" | "weight" | "size" | "rating" | "time" | "date" | "distance" | "duration";

/** `scale` is the power of ten that the values lie around. */
export interface Field {
  quality: Quality;
  key: string;
  scale: number;
  unit: string;
}

export interface Subject {
  noun: string;
  plural: Phrase;
  variants: string[];
  trait: "colour" | "town" | "host";
  fields: Field[];
}

// Plurals; variants of a name; a field of text; figures as quality:key:scale:unit.
const TABLE = `
laptops,portátiles,Laptops,ordinateurs; Air,Pro,Pro 2,Go; colour; price:price:1000 weight:weight:1000:g size:storage:1000:GB
tents,tiendas,Zelte,tentes; Solo,Duo,Dome,Dome XL; colour; price:price:100 weight:packed:1000:g rating:stars
flats,pisos,Wohnungen,appartements; Court,Loft,Yard,Mews; town; price:rent:1000 size:area:100:m² date:available
flights,vuelos,Flüge,vols; 210,201,120,212; town; price:fare:1000 time:departs duration:length:100:min
hotels,hoteles,Hotels,hôtels; Inn,Lodge,House,Suites; town; price:rate:100 rating:score distance:distance:1000:m
bikes,bicicletas,Fahrräder,vélos; City,Trail,Trail S,Tour; colour; price:cost:1000 weight:weight:10:kg
courses,cursos,Kurse,cours; I,II,III,Intro; host; price:fee:1000 date:starts duration:length:10:h
concerts,conciertos,Konzerte,concerts; Trio,Quartet,Live,Choir; town; price:ticket:100 date:date time:doors
sofas,sofás,Sofas,canapés; Corner,Classic,Compact,Bed; colour; price:price:1000 size:width:100:cm rating:rating
vans,furgonetas,Transporter,camionnettes; L1,L2,L3,Cargo; colour; price:price:10000 weight:weight:1000:kg size:hold:10:m³
kettles,hervidores,Wasserkocher,bouilloires; Mini,Max,Steel,Glass; colour; price:price:100 size:capacity:1000:ml rating:stars
trains,trenes,Züge,trains; Express,Local,Flyer,Link; town; price:fare:100 time:leaves duration:journey:100:min
cabins,cabañas,Hütten,chalets; North,South,Lake,Ridge; host; price:weekly:1000 size:floor:100:m² distance:away:10:km
cameras,cámaras,Kameras,caméras; X1,X10,X100,Z1; colour; price:amount:1000 weight:body:1000:g date:released
tours,excursiones,Touren,excursions; Walk,Cruise,Hike,Ride; host; price:price:100 time:start rating:reviews
fridges,neveras,Kühlschränke,frigos; 300,330,Eco,Eco Plus; colour; price:cost:1000 size:volume:100:L weight:weight:100:kg
plants,plantas,Pflanzen,plantes; Fern,Palm,Ivy,Fig; town; price:price:10 size:height:100:cm
offices,oficinas,Büros,bureaux; Hub,Works,Tower,Annex; town; price:monthly:1000 size:space:1000:sqft distance:distance:10:km
backpacks,mochilas,Rucksäcke,sacs; Day,Trek,Trek Lite,Roll; colour; price:price:100 weight:mass:1000:g size:volume:10:L
workshops,talleres,Workshops,ateliers; Clay,Print,Wood,Weave; host; price:fee:100 date:on time:begins
ferries,ferris,Fähren,ferries; Star,Queen,Spirit,Swift; town; price:fare:100 time:sails duration:crossing:100:min
guitars,guitarras,Gitarren,guitares; Bass,Jumbo,Parlor,Twelve; colour; price:asking:1000 rating:rating date:listed
paintings,cuadros,Gemälde,tableaux; Dawn,Dusk,Study,Study II; host; price:estimate:10000 size:width:100:cm date:auction
gyms,gimnasios,Fitnessstudios,salles de sport; Fit,Club,Central,East; town; price:yearly:1000 distance:distance:1000:m rating:score
drills,taladros,Bohrer,perceuses; 12V,18V,18V Kit,SDS; colour; price:net:100 weight:weight:1000:g rating:stars
cakes,tartas,Torten,gâteaux; Lemon,Lime,Plum,Almond; host; price:price:10 size:diameter:10:in rating:rating
kayaks,kayaks,Kajaks,kayaks; Sea,River,Tandem,Sport; colour; price:price:1000 weight:hull:10:kg size:length:10:ft
campsites,campings,Campingplätze,campings; Farm,Bay,Wood,Meadow; host; price:nightly:10 distance:away:100:km rating:score`;

function readField(text: string): Field {
  const [quality, key = "", scale = "0", unit = ""] = text.split(":");
  return { quality: quality as Quality, key, scale: Number(scale), unit };
}

function readSubject(line: string): Subject {
  const [plurals = "", variants = "", trait, fields = ""] = line.split("; ");
  const [en = "", es = "", de = "", fr = ""] = plurals.split(",");
  return {
    noun: en.replace(/ies$/, "y").replace(/s$/, ""),
    plural: phrase(en, es, de, fr),
    variants: variants.split(","),
    trait: trait as Subject["trait"],
    fields: fields.split(" ").map(readField),
  };
}

export const SUBJECTS = TABLE.trim().split("\n").map(readSubject);

export const TRAITS = {
  colour: "red blue green black white grey olive navy sand teal plum cream".split(" "),
  town: "Skerra Dunmow Velby Orsk Tarvin Elsby Marlo Quenby Harle Brisa Norvik Aldea".split(" "),
  host: "Mira Jonas Priya Tomas Aiko Lena Omar Ines Kofi Ruth Pavel Sana".split(" "),
};
