const drawn = JSON.parse(document.getElementById("drawn").textContent), byId = (id) => document.getElementById(id);
if (drawn.types) showTypes(byId("types"), drawn.types);
if (drawn.companies.shown.length) showCompanies(byId("companies"), drawn.companies);
if (drawn.study) showStudy(byId("study"), drawn.study);
drawn.models.forEach(showModel);
if (drawn.maps.length) showMaps(byId("vectors"), drawn.maps, drawn.sample);
